## A type changes everywhere that it is used
CREATE TYPE point (x int, y int,);
CREATE TYPE "Line" (ends list<frozen<point>>);
CREATE TABLE t (k int, c frozen<point>, p point, l frozen<"Line">, PRIMARY KEY (k, c));
INSERT INTO t (k, c, p, l) VALUES (1, {x: 1}, {x: 1, y: 2}, {ends: [{y: 3}]});
ALTER TYPE point ADD z text;
ALTER TYPE point RENAME x TO y AND y TO x;
UPDATE t SET p.z = 'new' WHERE k = 1 AND c = {y: 1};
SELECT * FROM t;
> k int | c point | l Line | p point
> 1 | {y: 1, x: null, z: null} | {ends: [{y: null, x: 3, z: null}]} | {y: 1, x: 2, z: 'new'}
SELECT * FROM system_schema.types WHERE keyspace_name = '$ks';
> keyspace_name text | type_name text | field_names list<text> | field_types list<text>
> '$ks' | 'Line' | ['ends'] | ['list<frozen<point>>']
> '$ks' | 'point' | ['y', 'x', 'z'] | ['int', 'int', 'text']
DESCRIBE TYPES;
> keyspace_name text | type text | name text
> '$ks' | 'type' | '"Line"'
> '$ks' | 'type' | 'point'
DESCRIBE TYPE "Line";
> keyspace_name text | type text | name text | create_statement text
> '$ks' | 'type' | '"Line"' | 'CREATE TYPE $ks."Line" (\n    ends list<frozen<point>>\n);'
CREATE TYPE point (x int);
! invalid_query
CREATE TYPE IF NOT EXISTS point (x int);
CREATE TYPE bad (x int, x text);
! invalid_query
CREATE TYPE bad (x counter);
! invalid_query
CREATE TYPE bad (x point);
! invalid_query
CREATE TYPE bad (x frozen<system.point>);
! invalid_query
CREATE TYPE int (x int);
! syntax_error
CREATE TYPE enum (x int);
! syntax_error
ALTER TABLE t ADD m "Line";
! invalid_query
ALTER TABLE t DROP p;
! invalid_query
ALTER TYPE point ADD z int;
! invalid_query
ALTER TYPE point ADD IF NOT EXISTS z int;
ALTER TYPE point ADD l frozen<"Line">;
! invalid_query
ALTER TYPE point RENAME z TO x;
! invalid_query
ALTER TYPE point RENAME nothing TO w;
! invalid_query
ALTER TYPE point ALTER x TYPE varint;
! invalid_query
DROP TYPE point;
! invalid_query
DROP TYPE "Line";
! invalid_query
ALTER TABLE t DROP l;
DROP TYPE "Line";
DROP TYPE "Line";
! invalid_query
SELECT type FROM system_schema.dropped_columns WHERE keyspace_name = '$ks';
> type text
> 'frozen<tuple<frozen<list<frozen<tuple<int, int, text>>>>>>'

## A type in a partition key cannot grow
CREATE TYPE id (a int);
CREATE TABLE t (k frozen<id> PRIMARY KEY);
ALTER TYPE id ADD b int;
! invalid_query

## Indexes
CREATE TABLE t (k int, c text, s text, b blob, m map<text, int>, f frozen<list<int>>, v vector<float, 2>, d duration, PRIMARY KEY (k, c));
CREATE INDEX ON t (m);
CREATE INDEX ON t (keys(m));
CREATE INDEX ON t (values(m));
! invalid_query
CREATE INDEX IF NOT EXISTS ON t (values(m));
CREATE INDEX t_m_idx ON t (s);
! invalid_query
CREATE INDEX "Whole" ON t (full(f));
CREATE INDEX ON t (s) USING 'sai' WITH OPTIONS = {'case_sensitive': false};
CREATE CUSTOM INDEX ON t (v) USING 'StorageAttachedIndex' WITH OPTIONS = {'similarity_function': 'euclidean'};
SELECT * FROM system_schema.indexes WHERE keyspace_name = '$ks';
> keyspace_name text | table_name text | index_name text | kind text | options map<text, text>
> '$ks' | 't' | 'Whole' | 'COMPOSITES' | {'target': 'full(f)'}
> '$ks' | 't' | 't_m_idx' | 'COMPOSITES' | {'target': 'values(m)'}
> '$ks' | 't' | 't_m_idx_1' | 'COMPOSITES' | {'target': 'keys(m)'}
> '$ks' | 't' | 't_s_idx' | 'CUSTOM' | {'case_sensitive': 'false', 'class_name': 'sai', 'target': 's'}
> '$ks' | 't' | 't_v_idx' | 'CUSTOM' | {'class_name': 'StorageAttachedIndex', 'similarity_function': 'euclidean', 'target': 'v'}
SELECT * FROM system."IndexInfo" WHERE table_name = '$ks';
> table_name text | index_name text | value blob
> '$ks' | 'Whole' | null
> '$ks' | 't_m_idx' | null
> '$ks' | 't_m_idx_1' | null
> '$ks' | 't_s_idx' | null
> '$ks' | 't_v_idx' | null
DESCRIBE INDEX t_s_idx;
> keyspace_name text | type text | name text | create_statement text
> '$ks' | 'index' | 't_s_idx' | 'CREATE CUSTOM INDEX t_s_idx ON $ks.t (s) USING ''sai'' WITH OPTIONS = {''case_sensitive'': ''false''};'
DESCRIBE "Whole";
> keyspace_name text | type text | name text | create_statement text
> '$ks' | 'index' | '"Whole"' | 'CREATE INDEX "Whole" ON $ks.t (full(f));'
CREATE INDEX ON t (k);
! invalid_query
CREATE INDEX ON t (d);
! invalid_query
CREATE INDEX ON t (f);
! invalid_query
CREATE INDEX ON t (full(m));
! invalid_query
CREATE INDEX ON t (keys(s));
! invalid_query
CREATE INDEX ON t (s, b);
! invalid_query
CREATE INDEX ON t ();
! invalid_query
CREATE INDEX ON t (nothing);
! invalid_query
CREATE INDEX "a b" ON t (b);
! config_error
CREATE INDEX ON t (b) WITH OPTIONS = {'ascii': true};
! invalid_query
CREATE INDEX ON t (b) USING 'sai';
! invalid_query
CREATE INDEX ON t (s) USING 'sai';
! invalid_query
CREATE INDEX ON t (c) USING 'sai' WITH OPTIONS = {'ascii': true};
! invalid_query
CREATE INDEX ON t (c) USING 'sai' WITH OPTIONS = {'colour': 'red'};
! config_error
CREATE INDEX ON t (m) USING 'sai' WITH OPTIONS = {'ascii': true};
! invalid_query
CREATE INDEX ON t (c) USING 'sai' WITH OPTIONS = {'similarity_function': 'cosine'};
! invalid_query
ALTER TABLE t DROP s;
! invalid_query
DROP INDEX t_s_idx;
DROP INDEX t_s_idx;
! invalid_query
DROP INDEX IF EXISTS t_s_idx;
ALTER TABLE t DROP s;

## Views follow their base table
CREATE TABLE t (k int, c int, v int, w int, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC);
CREATE MATERIALIZED VIEW whole AS SELECT * FROM t WHERE k IS NOT NULL AND c > 0 AND v IS NOT NULL PRIMARY KEY (v, k, c);
CREATE MATERIALIZED VIEW part AS SELECT c, k FROM t WHERE k IN (1, 2) AND c IS NOT NULL PRIMARY KEY ((c, k));
ALTER TABLE t ADD a text;
ALTER TABLE t RENAME c TO "C";
INSERT INTO t (k, "C", v, a) VALUES (1, 1, 1, 'a');
SELECT * FROM whole;
> v int | k int | C int | a text | w int
> 1 | 1 | 1 | 'a' | null
SELECT * FROM part;
> C int | k int
> 1 | 1
SELECT view_name, base_table_name, include_all_columns, where_clause FROM system_schema.views WHERE keyspace_name = '$ks';
> view_name text | base_table_name text | include_all_columns boolean | where_clause text
> 'part' | 't' | false | 'k IN (1, 2) AND "C" IS NOT NULL'
> 'whole' | 't' | true | 'k IS NOT NULL AND "C" > 0 AND v IS NOT NULL'
SELECT view_name FROM system.built_views WHERE keyspace_name = '$ks';
> view_name text
> 'part'
> 'whole'
SELECT status FROM system_distributed.view_build_status WHERE keyspace_name = '$ks' AND view_name = 'part';
> status text
> 'SUCCESS'
DESCRIBE KEYSPACE;
> keyspace_name text | type text | name text | create_statement text
> '$ks' | 'keyspace' | '$ks' | 'CREATE KEYSPACE $ks WITH replication = {''class'': ''SimpleStrategy'', ''replication_factor'': ''1''}  AND durable_writes = true;'
> '$ks' | 'table' | 't' | 'CREATE TABLE $ks.t (\n    k int,\n    "C" int,\n    a text,\n    v int,\n    w int,\n    PRIMARY KEY (k, "C")\n) WITH CLUSTERING ORDER BY ("C" DESC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.UnifiedCompactionStrategy'', ''scaling_parameters'': ''T4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
> '$ks' | 'materialized_view' | 'part' | 'CREATE MATERIALIZED VIEW $ks.part AS\n    SELECT "C", k\n    FROM $ks.t\n    WHERE k IN (1, 2) AND "C" IS NOT NULL\n    PRIMARY KEY (("C", k))\n WITH additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.UnifiedCompactionStrategy'', ''scaling_parameters'': ''T4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
> '$ks' | 'materialized_view' | 'whole' | 'CREATE MATERIALIZED VIEW $ks.whole AS\n    SELECT *\n    FROM $ks.t\n    WHERE k IS NOT NULL AND "C" > 0 AND v IS NOT NULL\n    PRIMARY KEY (v, k, "C")\n WITH CLUSTERING ORDER BY (k ASC, "C" DESC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.UnifiedCompactionStrategy'', ''scaling_parameters'': ''T4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
ALTER TABLE t DROP w;
! invalid_query
ALTER TABLE t WITH gc_grace_seconds = 0;
! invalid_query
ALTER TABLE whole ADD b int;
! invalid_query
ALTER MATERIALIZED VIEW whole WITH default_time_to_live = 1;
! invalid_query
ALTER MATERIALIZED VIEW t WITH comment = 'a';
! invalid_query
CREATE INDEX ON whole (w);
! invalid_query
CREATE MATERIALIZED VIEW whole AS SELECT * FROM t WHERE k IS NOT NULL AND "C" IS NOT NULL PRIMARY KEY ("C", k);
! already_exists
CREATE MATERIALIZED VIEW bad AS SELECT * FROM whole WHERE k IS NOT NULL AND "C" IS NOT NULL PRIMARY KEY ("C", k);
! invalid_query
CREATE MATERIALIZED VIEW bad AS SELECT * FROM t WHERE k IS NOT NULL PRIMARY KEY ("C", k);
! invalid_query
CREATE MATERIALIZED VIEW bad AS SELECT * FROM t PRIMARY KEY ("C", k);
! invalid_query
CREATE MATERIALIZED VIEW bad AS SELECT * FROM t WHERE k IS NOT NULL PRIMARY KEY (k);
! invalid_query
CREATE MATERIALIZED VIEW bad AS SELECT k FROM t WHERE k IS NOT NULL AND "C" IS NOT NULL PRIMARY KEY ("C", k);
! invalid_query
CREATE MATERIALIZED VIEW bad AS SELECT k, "C", v AS x FROM t WHERE k IS NOT NULL AND "C" IS NOT NULL PRIMARY KEY ("C", k);
! invalid_query
CREATE MATERIALIZED VIEW bad AS SELECT * FROM t WHERE k IS NOT NULL AND "C" IS NOT NULL AND v = 1 PRIMARY KEY ("C", k);
! invalid_query
CREATE MATERIALIZED VIEW bad AS SELECT * FROM t WHERE k IS NOT NULL AND "C" IS NOT NULL AND v IS NOT NULL AND w IS NOT NULL PRIMARY KEY (v, w, "C", k);
! invalid_query
CREATE MATERIALIZED VIEW bad AS SELECT * FROM t WHERE token(k) > 0 AND "C" IS NOT NULL PRIMARY KEY ("C", k);
! invalid_query

## DESCRIBE
CREATE TYPE z (x int);
CREATE TYPE a (z frozen<z>);
CREATE TABLE "B" (a int, b int, c int, l list<int>, s set<int> STATIC, t int STATIC, v tuple<int, a>, m text MASKED WITH mask_outer(1, null, '#'), PRIMARY KEY ((b, a), c));
CREATE TABLE a (k varchar PRIMARY KEY, n counter);
@page 2
DESCRIBE KEYSPACE $ks;
> keyspace_name text | type text | name text | create_statement text
> '$ks' | 'keyspace' | '$ks' | 'CREATE KEYSPACE $ks WITH replication = {''class'': ''SimpleStrategy'', ''replication_factor'': ''1''}  AND durable_writes = true;'
> '$ks' | 'type' | 'z' | 'CREATE TYPE $ks.z (\n    x int\n);'
> '$ks' | 'type' | 'a' | 'CREATE TYPE $ks.a (\n    z frozen<z>\n);'
> '$ks' | 'table' | 'a' | 'CREATE TABLE $ks.a (\n    k text PRIMARY KEY,\n    n counter\n) WITH additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.UnifiedCompactionStrategy'', ''scaling_parameters'': ''T4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
> '$ks' | 'table' | '"B"' | 'CREATE TABLE $ks."B" (\n    b int,\n    a int,\n    c int,\n    t int static,\n    s set<int> static,\n    m text MASKED WITH system.mask_outer(1, null, ''#''),\n    v frozen<tuple<int, frozen<a>>>,\n    l list<int>,\n    PRIMARY KEY ((b, a), c)\n) WITH CLUSTERING ORDER BY (c ASC)\n    AND additional_write_policy = ''99p''\n    AND allow_auto_snapshot = true\n    AND bloom_filter_fp_chance = 0.01\n    AND caching = {''keys'': ''ALL'', ''rows_per_partition'': ''NONE''}\n    AND cdc = false\n    AND comment = ''''\n    AND compaction = {''class'': ''org.apache.cassandra.db.compaction.UnifiedCompactionStrategy'', ''scaling_parameters'': ''T4''}\n    AND compression = {''chunk_length_in_kb'': ''16'', ''class'': ''org.apache.cassandra.io.compress.LZ4Compressor''}\n    AND memtable = ''default''\n    AND crc_check_chance = 1.0\n    AND default_time_to_live = 0\n    AND extensions = {}\n    AND gc_grace_seconds = 864000\n    AND incremental_backups = true\n    AND max_index_interval = 2048\n    AND memtable_flush_period_in_ms = 0\n    AND min_index_interval = 128\n    AND read_repair = ''BLOCKING''\n    AND speculative_retry = ''99p'';'
DESC TABLES;
> keyspace_name text | type text | name text
> '$ks' | 'table' | 'a'
> '$ks' | 'table' | '"B"'
DESCRIBE FUNCTIONS;
> keyspace_name text | type text | name text
DESCRIBE nothing;
! invalid_query
DESCRIBE TABLE z;
! invalid_query
DESCRIBE MATERIALIZED VIEW a;
! invalid_query
DESCRIBE FUNCTION f;
! invalid_query
DESCRIBE KEYSPACE $ks_two;
! invalid_query

## The system keyspaces can only be read
SELECT key, data_center, rack, partitioner, cql_version, native_protocol_version FROM system.local;
> key text | data_center text | rack text | partitioner text | cql_version text | native_protocol_version text
> 'local' | 'datacenter1' | 'rack1' | 'org.apache.cassandra.dht.Murmur3Partitioner' | '3.4.7' | '5'
SELECT * FROM system.peers_v2;
> peer inet | peer_port int | data_center text | host_id uuid | native_address inet | native_port int | preferred_ip inet | preferred_port int | rack text | release_version text | schema_version uuid | tokens set<text>
SELECT * FROM system_schema.functions WHERE keyspace_name = '$ks';
> keyspace_name text | function_name text | argument_types list<text> | argument_names list<text> | body text | called_on_null_input boolean | language text | return_type text
SELECT column_name, kind, type FROM system_virtual_schema.columns WHERE keyspace_name = 'system_virtual_schema' AND table_name = 'tables';
> column_name text | kind text | type text
> 'comment' | 'regular' | 'text'
> 'keyspace_name' | 'partition_key' | 'text'
> 'table_name' | 'clustering' | 'text'
SELECT keyspace_name FROM system_schema.keyspaces WHERE keyspace_name = 'system_virtual_schema';
> keyspace_name text
SELECT * FROM system.nothing;
! invalid_query
CREATE TABLE system_schema.t (k int PRIMARY KEY);
! unauthorized
CREATE KEYSPACE system WITH replication = {'class': 'SimpleStrategy'};
! invalid_query
