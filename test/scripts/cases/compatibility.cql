-- What other Cassandra-compatible servers have got wrong. The faults of the protocol itself are in test/native.

## The partitioner and its tokens
SELECT partitioner, data_center, rack FROM system.local;
> partitioner text | data_center text | rack text
> 'org.apache.cassandra.dht.Murmur3Partitioner' | 'datacenter1' | 'rack1'
CREATE TABLE t (k text PRIMARY KEY);
INSERT INTO t (k) VALUES ('a');
INSERT INTO t (k) VALUES ('山东');
INSERT INTO t (k) VALUES ('seventeen bytes é');
SELECT k, token(k) FROM t;
> k text | system.token(k) bigint
> 'a' | -8839064797231613815
> '山东' | 5439530831131017140
> 'seventeen bytes é' | 6778270694093164795
SELECT k FROM t WHERE token(k) <= 0;
> k text
> 'a'
SELECT k FROM t WHERE token(k) > 0;
> k text
> '山东'
> 'seventeen bytes é'
SELECT peer FROM system.peers_v2;
> peer inet
SELECT * FROM system.peers_v3;
! invalid_query

## DESCRIBE and the schema tables
CREATE TYPE p (x int, y varchar,);
CREATE TABLE t (k varchar PRIMARY KEY, v frozen<p>,) WITH gc_grace_seconds = 60;
DESCRIBE TYPES;
> keyspace_name text | type text | name text
> '$ks' | 'type' | 'p'
DESCRIBE TYPE p;
> keyspace_name text | type text | name text | create_statement text
> '$ks' | 'type' | 'p' | 'CREATE TYPE $ks.p (\n    x int,\n    y text\n);'
SELECT column_name, type FROM system_schema.columns WHERE keyspace_name = '$ks';
> column_name text | type text
> 'k' | 'text'
> 'v' | 'frozen<p>'
SELECT gc_grace_seconds, caching FROM system_schema.tables WHERE keyspace_name = '$ks';
> gc_grace_seconds int | caching map<text, text>
> 60 | {'keys': 'ALL', 'rows_per_partition': 'NONE'}

## USE keeps case, and a failed one changes nothing
CREATE KEYSPACE "$ks_Shop" WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
CREATE TABLE "$ks_Shop".t (k int PRIMARY KEY);
USE "$ks_Shop";
USE $ks_Shop;
! invalid_query
SELECT * FROM t;
> k int

## Writes after TRUNCATE show, whatever their timestamp
CREATE TABLE t (k int PRIMARY KEY, v int);
INSERT INTO t (k, v) VALUES (1, 1);
TRUNCATE t;
SELECT count(*), max(v) FROM t;
> count bigint | system.max(v) int
> 0 | null
INSERT INTO t (k, v) VALUES (1, 2) USING TTL 60 AND TIMESTAMP 5;
SELECT v, writetime(v), ttl(v) / 1000 AS thousands FROM t;
> v int | writetime(v) bigint | thousands int
> 2 | 5 | 0

## The shapes of conditional results
CREATE TABLE t (k int, c int, a int, b int, PRIMARY KEY (k, c));
UPDATE t SET a = 1 WHERE k = 1 AND c = 1 IF b = 0;
> [applied] boolean
> false
INSERT INTO t (k, c, a, b) VALUES (1, 1, 1, 1) IF NOT EXISTS;
> [applied] boolean
> true
INSERT INTO t (k, c, a, b) VALUES (1, 1, 2, 2) IF NOT EXISTS;
> [applied] boolean | k int | c int | a int | b int
> false | 1 | 1 | 1 | 1
UPDATE t SET a = 3 WHERE k = 1 AND c = 1 IF b = 0;
> [applied] boolean | b int
> false | 1
BEGIN BATCH INSERT INTO t (k, c) VALUES (1, 2) UPDATE t SET a = 4 WHERE k = 1 AND c = 1 IF b = 0 APPLY BATCH;
> [applied] boolean | k int | c int | b int
> false | 1 | 1 | 1
BEGIN BATCH INSERT INTO t (k, c) VALUES (2, 2) UPDATE t SET a = 4 WHERE k = 1 AND c = 1 IF b = 1 APPLY BATCH;
! invalid_query
SELECT * FROM t;
> k int | c int | a int | b int
> 1 | 1 | 1 | 1

## Two writes with one timestamp
CREATE TABLE t (k int PRIMARY KEY, v int);
UPDATE t USING TIMESTAMP 5 SET v = -1 WHERE k = 1;
UPDATE t USING TIMESTAMP 5 SET v = 2 WHERE k = 1;
SELECT v FROM t;
> v int
> -1
UPDATE t USING TIMESTAMP 5 AND TTL 1000 SET v = 1 WHERE k = 1;
SELECT v FROM t;
> v int
> 1
UPDATE t USING TIMESTAMP 5 AND TTL 9000 SET v = 0 WHERE k = 1;
UPDATE t USING TIMESTAMP 5 AND TTL 1000 SET v = 3 WHERE k = 1;
SELECT v FROM t;
> v int
> 0
DELETE v FROM t USING TIMESTAMP 5 WHERE k = 1;
UPDATE t USING TIMESTAMP 5 AND TTL 90000 SET v = 4 WHERE k = 1;
SELECT v FROM t;
> v int

## A partition with only static values
CREATE TABLE t (k int, c int, s int STATIC, v int, PRIMARY KEY (k, c));
UPDATE t SET s = 1 WHERE k IN (1, 2, 3);
INSERT INTO t (k, c, v) VALUES (2, 1, 1);
SELECT * FROM t;
> k int | c int | s int | v int
> 1 | null | 1 | null
> 2 | 1 | 1 | 1
> 3 | null | 1 | null
SELECT * FROM t WHERE k = 1 ORDER BY c DESC;
> k int | c int | s int | v int
> 1 | null | 1 | null
SELECT * FROM t WHERE k = 1 AND c > 0;
> k int | c int | s int | v int
SELECT * FROM t WHERE v = 1 ALLOW FILTERING;
> k int | c int | s int | v int
> 2 | 1 | 1 | 1

## LIMIT counts live rows, and IN sorts by value
CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c));
UPDATE t SET v = 0 WHERE k IN (1, 3, 4, 5) AND c IN (1, 2);
DELETE FROM t WHERE k = 5 AND c = 1;
DELETE FROM t WHERE k = 1;
SELECT k, c FROM t LIMIT 2;
> k int | c int
> 5 | 2
> 4 | 1
SELECT k, c FROM t WHERE k IN (5, 3, 4, 3);
> k int | c int
> 3 | 1
> 3 | 2
> 4 | 1
> 4 | 2
> 5 | 2
@page 0
SELECT k, c FROM t WHERE k IN (5, 3) ORDER BY c DESC;
> k int | c int
> 3 | 2
> 5 | 2
> 3 | 1
SELECT k, c FROM t WHERE k IN (5, 3) ORDER BY c DESC;
! invalid_query

## A timestamp does not set a list element's position
CREATE TABLE t (k int PRIMARY KEY, l list<int>);
UPDATE t USING TIMESTAMP 9 SET l = l + [1] WHERE k = 1;
UPDATE t USING TIMESTAMP 9 SET l = l + [2] WHERE k = 1;
UPDATE t USING TIMESTAMP 5 SET l = l + [0] WHERE k = 1;
UPDATE t USING TIMESTAMP 7 SET l = [3, 4] + l WHERE k = 1;
SELECT l FROM t;
> l list<int>
> [3, 4, 1, 2, 0]

## A row made by INSERT outlives its values, and one made by UPDATE does not
CREATE TABLE t (k int PRIMARY KEY, v int);
INSERT INTO t (k, v) VALUES (1, 1);
UPDATE t USING TTL 1 SET v = 1 WHERE k IN (1, 2);
INSERT INTO t (k, v) VALUES (3, 1) USING TTL 1;
INSERT INTO t (k, v) VALUES (4, 1);
UPDATE t SET v = 1 WHERE k = 5;
UPDATE t SET v = null WHERE k IN (4, 5);
@wait 1.1
SELECT * FROM t;
> k int | v int
> 1 | null
> 4 | null

## A timeuuid sorts by time, then by signed bytes
CREATE TABLE t (k int, c timeuuid, PRIMARY KEY (k, c));
INSERT INTO t (k, c) VALUES (1, 13814000-1dd2-11b2-7f00-000000000000);
INSERT INTO t (k, c) VALUES (1, 13814000-1dd2-11b2-8100-000000000000);
INSERT INTO t (k, c) VALUES (1, 1381670f-1dd2-11b2-0000-000000000000);
INSERT INTO t (k, c) VALUES (1, 13816710-1dd2-11b2-0000-000000000000);
INSERT INTO t (k, c) VALUES (1, ffffffff-1dd1-11b2-0000-000000000000);
SELECT c FROM t;
> c timeuuid
> ffffffff-1dd1-11b2-0000-000000000000
> 13814000-1dd2-11b2-8100-000000000000
> 13814000-1dd2-11b2-7f00-000000000000
> 1381670f-1dd2-11b2-0000-000000000000
> 13816710-1dd2-11b2-0000-000000000000
SELECT c FROM t WHERE k = 1 AND c >= minTimeuuid(0) AND c <= maxTimeuuid(0);
> c timeuuid
> 13814000-1dd2-11b2-8100-000000000000
> 13814000-1dd2-11b2-7f00-000000000000
> 1381670f-1dd2-11b2-0000-000000000000

## An untouched counter is null
CREATE TABLE t (k int PRIMARY KEY, a counter, b counter);
UPDATE t SET a = a + 1 WHERE k = 1;
SELECT * FROM t;
> k int | a counter | b counter
> 1 | 1 | null
SELECT * FROM t WHERE b = 0 ALLOW FILTERING;
> k int | a counter | b counter
UPDATE t SET b = 1 WHERE k = 1;
! invalid_query

## The time of a timeuuid from before 1970 rounds up
CREATE TABLE t (k timeuuid PRIMARY KEY);
INSERT INTO t (k) VALUES (0000ff7f-0000-1000-807f-000100010000);
INSERT INTO t (k) VALUES (00002719-0000-1000-807f-000100010000);
SELECT k, to_unix_timestamp(k) FROM t;
> k timeuuid | system.to_unix_timestamp(k) bigint
> 00002719-0000-1000-807f-000100010000 | -12219292799999
> 0000ff7f-0000-1000-807f-000100010000 | -12219292799993
