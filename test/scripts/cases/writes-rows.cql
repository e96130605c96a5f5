## INSERT keeps a row alive and UPDATE does not
CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v) VALUES (1, 1, 1);
UPDATE t SET v = 2 WHERE k = 1 AND c = 2;
INSERT INTO t (k, c) VALUES (1, 3);
UPDATE t SET v = null WHERE k = 1 AND c IN (1, 2, 3, 4);
SELECT * FROM t;
> k int | c int | v int
> 1 | 1 | null
> 1 | 3 | null
INSERT INTO t (k, c, v) VALUES (2, 1, 1) USING TTL 1;
INSERT INTO t (k, c) VALUES (2, 2);
UPDATE t USING TTL 1 SET v = 1 WHERE k = 2 AND c IN (2, 3);
@wait 2
SELECT * FROM t WHERE k = 2;
> k int | c int | v int
> 2 | 2 | null

## Two writes with one timestamp
CREATE TABLE t (k int PRIMARY KEY, v int);
INSERT INTO t (k, v) VALUES (1, -1) USING TIMESTAMP 5;
INSERT INTO t (k, v) VALUES (1, 2) USING TIMESTAMP 5;
DELETE v FROM t USING TIMESTAMP 5 WHERE k = 2;
INSERT INTO t (k, v) VALUES (2, 2) USING TIMESTAMP 5;
INSERT INTO t (k, v) VALUES (3, 1) USING TIMESTAMP 5 AND TTL 1000;
INSERT INTO t (k, v) VALUES (3, 2) USING TIMESTAMP 5;
INSERT INTO t (k, v) VALUES (4, 1) USING TTL 2000 AND TIMESTAMP 5;
INSERT INTO t (k, v) VALUES (4, 2) USING TTL 1000 AND TIMESTAMP 5;
INSERT INTO t (k, v) VALUES (5, 1) USING TIMESTAMP -9223372036854775807;
INSERT INTO t (k, v) VALUES (6, 1) USING TIMESTAMP 9223372036854775807;
DELETE FROM t WHERE k = 6;
SELECT k, v, writetime(v) FROM t;
> k int | v int | writetime(v) bigint
> 5 | 1 | -9223372036854775807
> 1 | -1 | 5
> 2 | null | null
> 4 | 1 | 5
> 6 | 1 | 9223372036854775807
> 3 | 1 | 5
INSERT INTO t (k, v) VALUES (7, 1) USING TIMESTAMP -9223372036854775808;
! invalid_query

## The table's default TTL
CREATE TABLE t (k int PRIMARY KEY, v int) WITH default_time_to_live = 1;
INSERT INTO t (k, v) VALUES (1, 1);
INSERT INTO t (k, v) VALUES (2, 2) USING TTL 0;
UPDATE t USING TTL 1000 SET v = 3 WHERE k = 3;
@wait 2
SELECT * FROM t;
> k int | v int
> 2 | 2
> 3 | 3
INSERT INTO t (k, v) VALUES (1, 1) USING TTL -1;
! invalid_query
INSERT INTO t (k, v) VALUES (1, 1) USING TTL 630720001;
! invalid_query

## Static columns
CREATE TABLE t (k int, c int, s int STATIC, v int, PRIMARY KEY (k, c));
INSERT INTO t (k, s) VALUES (1, 1);
INSERT INTO t (k, c, s) VALUES (2, 1, 2);
UPDATE t SET s = 3, v = 3 WHERE k = 3 AND c = 1;
SELECT * FROM t;
> k int | c int | s int | v int
> 1 | null | 1 | null
> 2 | 1 | 2 | null
> 3 | 1 | 3 | 3
DELETE FROM t WHERE k = 2 AND c = 1;
DELETE s FROM t WHERE k = 3;
DELETE FROM t WHERE k = 1 AND c > 0;
SELECT * FROM t;
> k int | c int | s int | v int
> 1 | null | 1 | null
> 2 | null | 2 | null
> 3 | 1 | null | 3
DELETE FROM t WHERE k IN (1, 2);
SELECT * FROM t;
> k int | c int | s int | v int
> 3 | 1 | null | 3
UPDATE t SET s = 1 WHERE k = 1 AND c = 1;
! invalid_query
DELETE s FROM t WHERE k = 1 AND c = 1;
! invalid_query
DELETE s, v FROM t WHERE k = 1;
! invalid_query
INSERT INTO t (k, s, v) VALUES (1, 1, 1);
! invalid_query
INSERT INTO t (k) VALUES (1);
! invalid_query

## Ranges are deleted in either clustering order
CREATE TABLE t (k int, a int, b int, PRIMARY KEY (k, a, b)) WITH CLUSTERING ORDER BY (a ASC, b DESC);
BEGIN BATCH
  INSERT INTO t (k, a, b) VALUES (1, 1, 1) INSERT INTO t (k, a, b) VALUES (1, 1, 2) INSERT INTO t (k, a, b) VALUES (1, 1, 3)
  INSERT INTO t (k, a, b) VALUES (1, 2, 1) INSERT INTO t (k, a, b) VALUES (1, 2, 2) INSERT INTO t (k, a, b) VALUES (1, 2, 3)
  INSERT INTO t (k, a, b) VALUES (1, 3, 1) INSERT INTO t (k, a, b) VALUES (1, 3, 2) INSERT INTO t (k, a, b) VALUES (1, 4, 1)
APPLY BATCH;
DELETE FROM t WHERE k = 1 AND a > 3 AND a < 2;
DELETE FROM t WHERE k = 1 AND a IN ();
DELETE FROM t WHERE k = 1 AND a IN (1, 2) AND b > 2;
DELETE FROM t WHERE k = 1 AND a = 4;
SELECT * FROM t;
> k int | a int | b int
> 1 | 1 | 2
> 1 | 1 | 1
> 1 | 2 | 2
> 1 | 2 | 1
> 1 | 3 | 2
> 1 | 3 | 1
DELETE FROM t WHERE k = 1 AND (a, b) > (2, 1) AND (a, b) <= (3, 1);
SELECT * FROM t;
> k int | a int | b int
> 1 | 1 | 2
> 1 | 1 | 1
> 1 | 2 | 1
> 1 | 3 | 2
DELETE FROM t WHERE k = 1 AND (a, b) IN ((1, 1), (3, 2));
SELECT * FROM t;
> k int | a int | b int
> 1 | 1 | 2
> 1 | 2 | 1
DELETE FROM t WHERE k = 1 AND b = 1;
! invalid_query

## INSERT JSON
CREATE TABLE t (k int, c int, s int STATIC, v int, "Up" text, l list<int>, PRIMARY KEY (k, c));
INSERT INTO t JSON '{"k": 1, "c": 1, "s": 1, "V": 1, "\"Up\"": "a", "l": [1, 2]}';
INSERT INTO t JSON '{"k": 1, "c": 1, "v": null, "l": [3]}' DEFAULT UNSET;
SELECT * FROM t;
> k int | c int | s int | Up text | l list<int> | v int
> 1 | 1 | 1 | 'a' | [3] | null
INSERT INTO t JSON '{"k": 1, "c": 1, "v": 2}';
SELECT * FROM t;
> k int | c int | s int | Up text | l list<int> | v int
> 1 | 1 | null | null | null | 2
INSERT INTO t JSON '{"k": 1, "c": 1}' IF NOT EXISTS;
> [applied] boolean | k int | c int | s int | Up text | l list<int> | v int
> false | 1 | 1 | null | null | null | 2
INSERT INTO t JSON '{"k": 1, "s": 1}';
! invalid_query
INSERT INTO t JSON '{"c": 1}' DEFAULT UNSET;
! invalid_query
INSERT INTO t JSON '{"k": 1, "c": 1, "other": 1}';
! invalid_query
INSERT INTO t JSON 'null';
! invalid_query

## Writes that are refused
CREATE TABLE t (k text, c int, v int, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v) VALUES ('a', 1);
! invalid_query
INSERT INTO t (k, c, v, v) VALUES ('a', 1, 1, 1);
! invalid_query
INSERT INTO t (k, c, v) VALUES ('', 1, 1);
! invalid_query
INSERT INTO t (k, c, v) VALUES (null, 1, 1);
! invalid_query
INSERT INTO t (k, c, v) VALUES ('a', null, 1);
! invalid_query
INSERT INTO t (k, c, other) VALUES ('a', 1, 1);
! invalid_query
UPDATE t SET c = 1 WHERE k = 'a' AND c = 1;
! invalid_query
UPDATE t SET v = v + 1 WHERE k = 'a' AND c = 1;
! invalid_query
UPDATE t SET v = 1, v = 2 WHERE k = 'a' AND c = 1;
! syntax_error
UPDATE t SET v = 1 WHERE k IN ('a', '') AND c = 1;
! invalid_query
DELETE k FROM t WHERE k = 'a' AND c = 1;
! invalid_query
DELETE v FROM t WHERE k = 'a' AND c > 1;
! invalid_query
@differs Cassandra lets a superuser write to its system tables.
DELETE FROM system_schema.tables WHERE keyspace_name = 'no_such_keyspace';
! unauthorized
SELECT * FROM t;
> k text | c int | v int

## A vector index takes only what it can compare
CREATE TABLE t (k int PRIMARY KEY, v vector<float, 2>);
INSERT INTO t (k, v) VALUES (0, [0, 1]);
CREATE INDEX ON t (v) USING 'sai';
@differs Cassandra fails while it writes, and reports a write failure.
INSERT INTO t (k, v) VALUES (1, [0, 0]);
! invalid_query
@differs Cassandra fails while it writes, and reports a write failure.
INSERT INTO t (k, v) VALUES (1, [NaN, 1]);
! invalid_query
INSERT INTO t (k, v) VALUES (1, null);
