## Keyspaces
CREATE KEYSPACE $ks WITH replication = {'class': 'SimpleStrategy'};
! already_exists
CREATE KEYSPACE IF NOT EXISTS $ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3};
ALTER KEYSPACE $ks WITH replication = {'class': 'NetworkTopologyStrategy'} AND durable_writes = 'no';
SELECT * FROM system_schema.keyspaces WHERE keyspace_name = '$ks';
> keyspace_name text | durable_writes boolean | replication map<text, text>
> '$ks' | false | {'class': 'org.apache.cassandra.locator.NetworkTopologyStrategy', 'datacenter1': '1'}
DESCRIBE ONLY KEYSPACE $ks;
> keyspace_name text | type text | name text | create_statement text
> '$ks' | 'keyspace' | '$ks' | 'CREATE KEYSPACE $ks WITH replication = {''class'': ''NetworkTopologyStrategy'', ''datacenter1'': ''1''}  AND durable_writes = false;'
ALTER KEYSPACE $ks WITH replication = {'class': 'NetworkTopologyStrategy', 'datacenter1': 0};
! config_error
ALTER KEYSPACE $ks WITH replication = {'class': 'SimpleStrategy', 'datacenter1': 1};
! config_error
ALTER KEYSPACE $ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': -1};
! config_error
ALTER KEYSPACE $ks WITH replication = {'class': 'constructor'};
! config_error
ALTER KEYSPACE $ks WITH replication = {'class': 'LocalStrategy'};
! invalid_query
ALTER KEYSPACE $ks WITH replication = {'replication_factor': 1};
! config_error
ALTER KEYSPACE $ks WITH replication = 'SimpleStrategy';
! syntax_error
ALTER KEYSPACE $ks WITH durable_writes = 2;
! syntax_error
ALTER KEYSPACE $ks WITH colour = 'red';
! syntax_error
CREATE KEYSPACE $ks_two WITH durable_writes = true;
! invalid_query
CREATE KEYSPACE "a-b" WITH replication = {'class': 'SimpleStrategy'};
! invalid_query
ALTER KEYSPACE $ks_two WITH durable_writes = true;
! invalid_query
ALTER KEYSPACE IF EXISTS $ks_two WITH durable_writes = true;
DROP KEYSPACE $ks_two;
! invalid_query
DROP KEYSPACE IF EXISTS $ks_two;
DROP TABLE IF EXISTS $ks_two.t;
CREATE TABLE IF NOT EXISTS $ks_two.t (k int PRIMARY KEY);
! invalid_query

## Tables that cannot be
CREATE TABLE t (k int);
! invalid_query
CREATE TABLE t (k int PRIMARY KEY, v int PRIMARY KEY);
! invalid_query
CREATE TABLE t (k int PRIMARY KEY, k text);
! invalid_query
CREATE TABLE t (k int, PRIMARY KEY (c));
! invalid_query
CREATE TABLE t (k int, PRIMARY KEY (k, k));
! invalid_query
CREATE TABLE t (k list<int> PRIMARY KEY);
! invalid_query
CREATE TABLE t (k counter PRIMARY KEY);
! invalid_query
CREATE TABLE t (k tuple<duration> PRIMARY KEY);
! invalid_query
CREATE TABLE t (k int, c int STATIC, PRIMARY KEY (k, c));
! invalid_query
CREATE TABLE t (k int PRIMARY KEY, s int STATIC);
! invalid_query
CREATE TABLE t (k int PRIMARY KEY, c counter, v int);
! invalid_query
CREATE TABLE t (k int PRIMARY KEY, c counter) WITH default_time_to_live = 1;
! invalid_query
CREATE TABLE t (k int, a int, b int, PRIMARY KEY (k, a, b)) WITH CLUSTERING ORDER BY (b DESC);
! invalid_query
CREATE TABLE t (k int, a int, PRIMARY KEY (k, a)) WITH CLUSTERING ORDER BY (a);
! syntax_error
CREATE TABLE t (k int PRIMARY KEY, v list<list<int>>);
! invalid_query
CREATE TABLE t (k int PRIMARY KEY, v set<duration>);
! invalid_query
CREATE TABLE t (k int PRIMARY KEY, v map<int, counter>);
! invalid_query
CREATE TABLE t (k int PRIMARY KEY, v frozen<int>);
! syntax_error
CREATE TABLE t (k int PRIMARY KEY, v vector<float, 0>);
! invalid_query
CREATE TABLE t (k int PRIMARY KEY, v string);
! invalid_query
CREATE TABLE "t-1" (k int PRIMARY KEY);
! config_error
DESCRIBE TABLES;
> keyspace_name text | type text | name text

## Options and their normal forms
CREATE TABLE t (k int PRIMARY KEY) WITH compaction = {'class': 'LeveledCompactionStrategy'} AND speculative_retry = 'min(5ms, 99.50PERCENTILE)' AND additional_write_policy = 'none' AND caching = {'rows_per_partition': 10} AND compression = {'class': 'ZstdCompressor', 'min_compress_ratio': 2} AND comment = 'it''s' AND read_repair = 'NONE' AND allow_auto_snapshot = false;
CREATE TABLE t (k int PRIMARY KEY);
! already_exists
CREATE TABLE IF NOT EXISTS t (other text PRIMARY KEY);
DESCRIBE t;
> keyspace_name text | type text | name text | create_statement text
> '$ks' | 'table' | 't' | 'CREATE TABLE $ks.t (\n    k int PRIMARY KEY\n) WITH additional_write_policy = ''NEVER''\n    AND allow_auto_snapshot = false\n    AND bloom_filter_fp_chance = 0.1\n    AND caching = {''keys'': ''NONE'', ''rows_per_partition'': ''10''}\n    AND cdc = false\n    AND comment = ''it''''s''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.LeveledCompactionStrategy'', ''max_threshold'': ''32'', ''min_threshold'': ''4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.ZstdCompressor'', ''min_compress_ratio'': ''2.0''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''NONE''\n    AND speculative_retry = ''MIN(99.5p,5ms)'';'
ALTER TABLE t WITH bloom_filter_fp_chance = 0.0001 AND gc_grace_seconds = '5' AND compression = {'enabled': false} AND compaction = {'class': 'TimeWindowCompactionStrategy', 'compaction_window_unit': 'HOURS', 'max_threshold': 8};
SELECT allow_auto_snapshot, incremental_backups, bloom_filter_fp_chance, gc_grace_seconds, compaction, compression, extensions, flags FROM system_schema.tables WHERE keyspace_name = '$ks';
> allow_auto_snapshot boolean | incremental_backups boolean | bloom_filter_fp_chance double | gc_grace_seconds int | compaction map<text, text> | compression map<text, text> | extensions map<text, blob> | flags set<text>
> false | null | 0.0001 | 5 | {'class': 'org.apache.cassandra.db.compaction.TimeWindowCompactionStrategy', 'compaction_window_unit': 'HOURS', 'max_threshold': '8', 'min_threshold': '4'} | {'enabled': 'false'} | {} | {'compound'}
ALTER TABLE t WITH dclocal_read_repair_chance = 0;
! syntax_error
ALTER TABLE t WITH comment = 'a' AND comment = 'b';
! syntax_error
ALTER TABLE t WITH gc_grace_seconds = 1.5;
! syntax_error
ALTER TABLE t WITH gc_grace_seconds = -1;
! config_error
ALTER TABLE t WITH default_time_to_live = 630720001;
! config_error
ALTER TABLE t WITH bloom_filter_fp_chance = 0;
! config_error
ALTER TABLE t WITH min_index_interval = 4096;
! config_error
ALTER TABLE t WITH speculative_retry = '100p';
! config_error
ALTER TABLE t WITH caching = 'ALL';
! syntax_error
ALTER TABLE t WITH caching = {'__proto__': 'ALL'};
! config_error
ALTER TABLE t WITH compaction = {'min_threshold': 2};
! config_error
ALTER TABLE t WITH compaction = {'class': 'SizeTieredCompactionStrategy', 'min_threshold': 64};
! config_error
ALTER TABLE t WITH compaction = {'class': 'SizeTieredCompactionStrategy', 'sstable_size_in_mb': 1};
! config_error
ALTER TABLE t WITH compression = {'class': 'LZ4Compressor', 'chunk_length_in_kb': 3};
! config_error
ALTER TABLE t WITH compression = {'class': 'LZ4Compressor', 'enabled': false};
! config_error
ALTER TABLE t WITH id = 5d1c0a52-7b7e-4c43-9a55-0e6f2b8d4c10;
! config_error

## Adding, dropping and renaming columns
CREATE TABLE t (k int, c int, m text, l list<int>, PRIMARY KEY (k, c));
INSERT INTO t (k, c, m, l) VALUES (1, 1, 'old', [1]);
ALTER TABLE t ADD (z int STATIC, a int);
ALTER TABLE t ADD a text;
! invalid_query
ALTER TABLE t ADD IF NOT EXISTS (a text, "B" int);
ALTER TABLE t ADD n counter;
! config_error
ALTER TABLE t DROP (m, l);
ALTER TABLE t DROP m;
! invalid_query
ALTER TABLE t DROP IF EXISTS m;
ALTER TABLE t DROP c;
! invalid_query
ALTER TABLE t ADD m int;
! invalid_query
ALTER TABLE t ADD m text STATIC;
! invalid_query
ALTER TABLE t ADD l frozen<list<int>>;
! invalid_query
ALTER TABLE t ADD l list<blob>;
! invalid_query
ALTER TABLE t ADD (m blob, l list<int>);
UPDATE t SET l = l + [2] WHERE k = 1 AND c = 1;
ALTER TABLE t RENAME k TO key AND c TO "C";
ALTER TABLE t RENAME a TO b;
! invalid_query
ALTER TABLE t RENAME key TO a;
! invalid_query
@differs Cassandra 5.0.9 ignores this IF EXISTS
ALTER TABLE t RENAME IF EXISTS nothing TO b;
ALTER TABLE t ALTER a TYPE varint;
! invalid_query
SELECT * FROM t;
> key int | C int | z int | B int | a int | l list<int> | m blob
> 1 | 1 | null | null | null | [2] | null
SELECT column_name, kind, position, clustering_order, type FROM system_schema.columns WHERE keyspace_name = '$ks' AND table_name = 't';
> column_name text | kind text | position int | clustering_order text | type text
> 'B' | 'regular' | -1 | 'none' | 'int'
> 'C' | 'clustering' | 0 | 'asc' | 'int'
> 'a' | 'regular' | -1 | 'none' | 'int'
> 'key' | 'partition_key' | 0 | 'none' | 'int'
> 'l' | 'regular' | -1 | 'none' | 'list<int>'
> 'm' | 'regular' | -1 | 'none' | 'blob'
> 'z' | 'static' | -1 | 'none' | 'int'

## A drop hides only the cells up to its timestamp
CREATE TABLE t (k int PRIMARY KEY, v int);
INSERT INTO t (k, v) VALUES (1, 1) USING TIMESTAMP 5000;
INSERT INTO t (k, v) VALUES (2, 2) USING TIMESTAMP 5001;
ALTER TABLE t DROP v USING TIMESTAMP 5000;
ALTER TABLE t ADD v int;
SELECT * FROM t WHERE k IN (1, 2);
> k int | v int
> 1 | null
> 2 | 2
SELECT * FROM system_schema.dropped_columns WHERE keyspace_name = '$ks';
> keyspace_name text | table_name text | column_name text | dropped_time timestamp | kind text | type text
> '$ks' | 't' | 'v' | 1970-01-01T00:00:00.005Z | 'regular' | 'int'

## TRUNCATE and DROP leave nothing behind
CREATE TABLE t (k int PRIMARY KEY, v int);
CREATE INDEX ON t (v);
CREATE MATERIALIZED VIEW by_v AS SELECT * FROM t WHERE v IS NOT NULL AND k IS NOT NULL PRIMARY KEY (v, k);
INSERT INTO t (k, v) VALUES (1, 1) USING TIMESTAMP 9000;
TRUNCATE by_v;
! invalid_query
TRUNCATE TABLE t;
TRUNCATE nothing;
! invalid_query
SELECT count(*), max(v) FROM t;
> count bigint | system.max(v) int
> 0 | null
INSERT INTO t (k, v) VALUES (2, 1) USING TIMESTAMP 1;
SELECT * FROM t WHERE v = 1;
> k int | v int
> 2 | 1
SELECT * FROM by_v;
> v int | k int
> 1 | 2
DROP TABLE t;
! invalid_query
DROP TABLE by_v;
! invalid_query
DROP MATERIALIZED VIEW t;
! invalid_query
DROP MATERIALIZED VIEW by_v;
DROP TABLE t;
CREATE TABLE t (k int PRIMARY KEY, v int);
SELECT * FROM t;
> k int | v int

## Masks
CREATE TABLE t (k int PRIMARY KEY, a text MASKED WITH mask_inner(1, null), b int MASKED WITH DEFAULT, c date);
ALTER TABLE t ALTER c MASKED WITH mask_replace('2020-01-02');
ALTER TABLE t ALTER b DROP MASKED;
ALTER TABLE t ALTER IF EXISTS nothing DROP MASKED;
ALTER TABLE t ALTER nothing DROP MASKED;
! invalid_query
ALTER TABLE t ALTER b MASKED WITH mask_inner(1, 1);
! invalid_query
ALTER TABLE t ALTER b MASKED WITH mask_hash();
! invalid_query
ALTER TABLE t ALTER b MASKED WITH abs();
! invalid_query
ALTER TABLE t ALTER b MASKED WITH mask_replace('text');
! invalid_query
SELECT * FROM system_schema.column_masks WHERE keyspace_name = '$ks';
> keyspace_name text | table_name text | column_name text | function_argument_nulls list<boolean> | function_argument_types list<text> | function_argument_values list<text> | function_keyspace text | function_name text
> '$ks' | 't' | 'a' | [false, true] | ['int', 'int'] | ['1', ''] | 'system' | 'mask_inner'
> '$ks' | 't' | 'c' | [false] | ['date'] | ['2020-01-02'] | 'system' | 'mask_replace'

## The order of names beyond ASCII
CREATE TABLE t (k int PRIMARY KEY, "名" int, a int, "aé" int, ab int, "é" set<int>, "aü" set<int>, "Z" int, z list<int>);
@native
SELECT * FROM t;
> k int | 名 int | Z int | a int | aü set<int> | ab int | aé int | é set<int> | z list<int>
