-- Materialized views: their upkeep, and reading them.

## A view follows inserts, updates and deletes of its key column
CREATE TABLE t (k int PRIMARY KEY, a int, b text);
CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE a IS NOT NULL AND k IS NOT NULL PRIMARY KEY (a, k);
INSERT INTO t (k, a, b) VALUES (1, 10, 'one');
INSERT INTO t (k, a, b) VALUES (2, 10, 'two');
INSERT INTO t (k, b) VALUES (3, 'three');
SELECT * FROM v;
> a int | k int | b text
> 10 | 1 | 'one'
> 10 | 2 | 'two'
UPDATE t SET a = 20 WHERE k = 1;
UPDATE t SET a = 10 WHERE k = 3;
SELECT * FROM v WHERE a = 10;
> a int | k int | b text
> 10 | 2 | 'two'
> 10 | 3 | 'three'
SELECT * FROM v WHERE a = 20;
> a int | k int | b text
> 20 | 1 | 'one'
UPDATE t SET b = null WHERE k = 1;
DELETE a FROM t WHERE k = 2;
DELETE FROM t WHERE k = 3;
SELECT * FROM v;
> a int | k int | b text
> 20 | 1 | null
UPDATE t SET a = 10 WHERE k = 2;
SELECT * FROM v;
> a int | k int | b text
> 10 | 2 | 'two'
> 20 | 1 | null

## A view is complete when it is made on a table that holds data
CREATE TABLE t (k int, c int, a text, PRIMARY KEY (k, c));
INSERT INTO t (k, c, a) VALUES (1, 1, 'x');
INSERT INTO t (k, c, a) VALUES (2, 1, 'y');
@flush
INSERT INTO t (k, c, a) VALUES (3, 2, 'x');
INSERT INTO t (k, c) VALUES (4, 2);
UPDATE t SET a = 'x' WHERE k = 2 AND c = 1;
CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE a IS NOT NULL AND k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (a, c, k);
SELECT * FROM v;
> a text | c int | k int
> 'x' | 1 | 1
> 'x' | 1 | 2
> 'x' | 2 | 3
SELECT view_name FROM system.built_views WHERE keyspace_name = '$ks';
> view_name text
> 'v'
@differs Cassandra may still say STARTED.
SELECT view_name, status FROM system_distributed.view_build_status WHERE keyspace_name = '$ks' AND view_name = 'v';
> view_name text | status text
> 'v' | 'SUCCESS'

## One partition of a view gathers rows of many base partitions, in its own order
CREATE TABLE t (k int PRIMARY KEY, g text, n int);
CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE g IS NOT NULL AND k IS NOT NULL PRIMARY KEY (g, k) WITH CLUSTERING ORDER BY (k DESC);
BEGIN BATCH
  INSERT INTO t (k, g, n) VALUES (1, 'a', 1) INSERT INTO t (k, g, n) VALUES (2, 'a', 2)
  INSERT INTO t (k, g, n) VALUES (3, 'a', 3) INSERT INTO t (k, g, n) VALUES (4, 'b', 4)
  INSERT INTO t (k, g, n) VALUES (5, 'a', 5) INSERT INTO t (k, g, n) VALUES (6, 'c', 6)
  INSERT INTO t (k, g, n) VALUES (7, 'b', 7) INSERT INTO t (k, g, n) VALUES (8, 'a', 8)
APPLY BATCH;
SELECT k FROM v WHERE g = 'a';
> k int
> 8
> 5
> 3
> 2
> 1
SELECT k FROM v WHERE g = 'a' AND k > 1 AND k <= 5 ORDER BY k ASC;
> k int
> 2
> 3
> 5
SELECT k FROM v WHERE g = 'a' AND k IN (2, 4, 8) LIMIT 1;
> k int
> 8
SELECT g, k FROM v WHERE g IN ('c', 'b');
> g text | k int
> 'b' | 7
> 'b' | 4
> 'c' | 6
SELECT g, k FROM v PER PARTITION LIMIT 2;
> g text | k int
> 'a' | 8
> 'a' | 5
> 'c' | 6
> 'b' | 7
> 'b' | 4
SELECT DISTINCT g FROM v;
> g text
> 'a'
> 'c'
> 'b'
SELECT g, count(*), sum(n), max(k) FROM v GROUP BY g;
> g text | count bigint | system.sum(n) int | system.max(k) int
> 'a' | 5 | 19 | 8
> 'c' | 1 | 6 | 6
> 'b' | 2 | 11 | 7
SELECT g, k FROM v WHERE token(g) > token('a') LIMIT 2;
> g text | k int
> 'c' | 6
> 'b' | 7
SELECT g, k FROM v WHERE n > 4 ALLOW FILTERING;
> g text | k int
> 'a' | 8
> 'a' | 5
> 'c' | 6
> 'b' | 7
SELECT g, k FROM v WHERE n > 4;
! invalid_query
SELECT JSON * FROM v WHERE g = 'c';
> [json] text
> '{"g": "c", "k": 6, "n": 6}'

## Range and partition deletions reach the view
CREATE TABLE t (k int, c int, a int, PRIMARY KEY (k, c));
CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
INSERT INTO t (k, c, a) VALUES (1, 1, 1) USING TIMESTAMP 10;
INSERT INTO t (k, c, a) VALUES (1, 2, 2) USING TIMESTAMP 10;
INSERT INTO t (k, c, a) VALUES (1, 3, 3) USING TIMESTAMP 30;
INSERT INTO t (k, c, a) VALUES (2, 2, 4) USING TIMESTAMP 10;
DELETE FROM t USING TIMESTAMP 20 WHERE k = 1 AND c >= 2;
SELECT * FROM v;
> c int | k int | a int
> 1 | 1 | 1
> 2 | 2 | 4
> 3 | 1 | 3
INSERT INTO t (k, c, a) VALUES (1, 4, 5) USING TIMESTAMP 15;
DELETE FROM t USING TIMESTAMP 20 WHERE k = 2;
SELECT * FROM v;
> c int | k int | a int
> 1 | 1 | 1
> 3 | 1 | 3

## The winning timestamp decides where a row is
CREATE TABLE t (k int PRIMARY KEY, a int, b int);
CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE a IS NOT NULL AND k IS NOT NULL PRIMARY KEY (a, k);
UPDATE t USING TIMESTAMP 50 SET b = 7 WHERE k = 1;
UPDATE t USING TIMESTAMP 10 SET a = 1 WHERE k = 1;
UPDATE t USING TIMESTAMP 5 SET a = 2 WHERE k = 1;
SELECT a, k, b, writetime(b) FROM v;
> a int | k int | b int | writetime(b) bigint
> 1 | 1 | 7 | 50
UPDATE t USING TIMESTAMP 10 SET a = 3 WHERE k = 1;
SELECT a, k, b, writetime(b) FROM v;
> a int | k int | b int | writetime(b) bigint
> 3 | 1 | 7 | 50
UPDATE t USING TIMESTAMP 11 SET a = 1 WHERE k = 1;
SELECT a, k, b, writetime(b) FROM v;
> a int | k int | b int | writetime(b) bigint
> 1 | 1 | 7 | 50
DELETE FROM t USING TIMESTAMP 11 WHERE k = 1;
SELECT * FROM v;
> a int | k int | b int
UPDATE t USING TIMESTAMP 12 SET a = 1 WHERE k = 1;
SELECT * FROM v;
> a int | k int | b int
> 1 | 1 | 7

## A column that the view does not select keeps its row alive
CREATE TABLE t (k int, c int, a int, b int, PRIMARY KEY (k, c));
CREATE MATERIALIZED VIEW v AS SELECT k, c, a FROM t WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k);
UPDATE t SET b = 1 WHERE k = 1 AND c = 1;
SELECT * FROM v;
> c int | k int | a int
> 1 | 1 | null
UPDATE t SET b = null WHERE k = 1 AND c = 1;
SELECT * FROM v;
> c int | k int | a int
SELECT b FROM v;
! invalid_query

## A row leaves the view when its key column expires
CREATE TABLE t (k int PRIMARY KEY, a int, b int);
CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE a IS NOT NULL AND k IS NOT NULL PRIMARY KEY (a, k);
INSERT INTO t (k, b) VALUES (1, 1);
UPDATE t USING TTL 1 SET a = 1 WHERE k = 1;
INSERT INTO t (k, a) VALUES (2, 2);
UPDATE t USING TTL 1 SET b = 2 WHERE k = 2;
@wait 1.1
SELECT * FROM v;
> a int | k int | b int
> 2 | 2 | null

## A view filters on key columns
CREATE TABLE t (k int, c int, a int, PRIMARY KEY (k, c));
CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE k IS NOT NULL AND c > 1 AND a IS NOT NULL PRIMARY KEY ((a, k), c);
INSERT INTO t (k, c, a) VALUES (1, 1, 1);
INSERT INTO t (k, c, a) VALUES (1, 2, 1);
INSERT INTO t (k, c, a) VALUES (2, 3, 1);
SELECT * FROM v;
> a int | k int | c int
> 1 | 2 | 3
> 1 | 1 | 2
SELECT c FROM v WHERE a = 1 AND k = 2;
> c int
> 3

## Collections, conditions and batches reach the view
CREATE TABLE t (k int PRIMARY KEY, a int, l list<int>, m map<text, int>);
CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE a IS NOT NULL AND k IS NOT NULL PRIMARY KEY (a, k);
INSERT INTO t (k, a, l, m) VALUES (1, 1, [1, 2], {'x': 1}) IF NOT EXISTS;
> [applied] boolean
> true
UPDATE t SET l = [0] + l, m['y'] = 2 WHERE k = 1;
UPDATE t SET a = 2 WHERE k = 1 IF a = 1;
> [applied] boolean
> true
UPDATE t SET a = 3 WHERE k = 1 IF a = 1;
> [applied] boolean | a int
> false | 2
SELECT * FROM v;
> a int | k int | l list<int> | m map<text, int>
> 2 | 1 | [0, 1, 2] | {'x': 1, 'y': 2}
BEGIN BATCH UPDATE t SET a = 4 WHERE k = 1 DELETE m['x'] FROM t WHERE k = 1 UPDATE t SET l = [9] WHERE k = 1 APPLY BATCH;
SELECT * FROM v;
> a int | k int | l list<int> | m map<text, int>
> 4 | 1 | [9] | {'y': 2}

## A view follows its table's schema and truncation
CREATE TABLE t (k int PRIMARY KEY, a int);
CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE a IS NOT NULL AND k IS NOT NULL PRIMARY KEY (a, k);
INSERT INTO t (k, a) VALUES (1, 1);
ALTER TABLE t ADD b int;
UPDATE t SET b = 5 WHERE k = 1;
ALTER TABLE t RENAME k TO id;
SELECT * FROM v;
> a int | id int | b int
> 1 | 1 | 5
TRUNCATE t;
SELECT * FROM v;
> a int | id int | b int
INSERT INTO t (id, a) VALUES (2, 2) USING TIMESTAMP 1;
SELECT * FROM v;
> a int | id int | b int
> 2 | 2 | null
DROP TABLE t;
! invalid_query
DROP MATERIALIZED VIEW v;
SELECT a FROM v;
! invalid_query
UPDATE t SET a = 3 WHERE id = 2;
CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE a IS NOT NULL AND id IS NOT NULL PRIMARY KEY (a, id);
SELECT * FROM v;
> a int | id int | b int
> 3 | 2 | null

## A view cannot be written
CREATE TABLE t (k int PRIMARY KEY, a int, b int);
CREATE MATERIALIZED VIEW v AS SELECT * FROM t WHERE a IS NOT NULL AND k IS NOT NULL PRIMARY KEY (a, k);
INSERT INTO v (a, k) VALUES (1, 1);
! invalid_query
UPDATE v SET b = 1 WHERE a = 1 AND k = 1;
! invalid_query
DELETE FROM v WHERE a = 1;
! invalid_query
TRUNCATE v;
! invalid_query
CREATE INDEX ON v (b);
! invalid_query
