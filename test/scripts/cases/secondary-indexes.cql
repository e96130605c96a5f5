-- Secondary indexes: their upkeep, and reading through them.

## An index follows inserts, updates and deletes
CREATE TABLE t (k int PRIMARY KEY, a int, b int);
CREATE INDEX ON t (a);
BEGIN UNLOGGED BATCH
  INSERT INTO t (k, a, b) VALUES (1, 10, 1) INSERT INTO t (k, a, b) VALUES (2, 10, 2) INSERT INTO t (k, a, b) VALUES (3, 10, 1)
  INSERT INTO t (k, a, b) VALUES (4, 20, 2) INSERT INTO t (k, a, b) VALUES (5, 10, 1)
APPLY BATCH;
SELECT k FROM t WHERE a = 10;
> k int
> 5
> 1
> 2
> 3
UPDATE t SET a = 20 WHERE k = 1;
DELETE a FROM t WHERE k = 2;
DELETE FROM t WHERE k = 4;
SELECT k FROM t WHERE a = 10;
> k int
> 5
> 3
SELECT k FROM t WHERE a = 20;
> k int
> 1
UPDATE t SET a = 10 WHERE k = 1;
SELECT k FROM t WHERE a = 10 LIMIT 2;
> k int
> 5
> 1
SELECT count(*) FROM t WHERE a = 10;
> count bigint
> 3
SELECT k FROM t WHERE a = 10 AND token(k) > token(5);
> k int
> 1
> 3
SELECT k FROM t WHERE a = 10 AND k = 3;
> k int
> 3
SELECT k FROM t WHERE a = 10 AND b = 1;
! invalid_query
SELECT k FROM t WHERE a = 10 AND b = 1 ALLOW FILTERING;
> k int
> 5
> 1
> 3
SELECT k FROM t WHERE a > 5;
! invalid_query
SELECT k FROM t WHERE a IN (10, 20);
! invalid_query
SELECT k FROM t WHERE a = 10 AND k IN (1, 3);
! invalid_query
SELECT k FROM t WHERE a = null;
! invalid_query

## An index is complete when it is made on a table that holds data, and gone when it is dropped
CREATE TABLE t (k int, c int, a text, PRIMARY KEY (k, c));
INSERT INTO t (k, c, a) VALUES (1, 1, 'x');
INSERT INTO t (k, c, a) VALUES (1, 2, 'y');
@flush
INSERT INTO t (k, c, a) VALUES (2, 1, 'x');
UPDATE t SET a = 'x' WHERE k = 1 AND c = 2;
CREATE INDEX i ON t (a);
SELECT k, c FROM t WHERE a = 'x';
> k int | c int
> 1 | 1
> 1 | 2
> 2 | 1
SELECT k, c FROM t WHERE a = 'y';
> k int | c int
SELECT index_name FROM system."IndexInfo" WHERE table_name = '$ks';
> index_name text
> 'i'
DROP INDEX i;
SELECT k FROM t WHERE a = 'x';
! invalid_query
UPDATE t SET a = '' WHERE k = 1 AND c = 1;
CREATE INDEX i ON t (a);
SELECT k, c FROM t WHERE a = 'x';
> k int | c int
> 1 | 2
> 2 | 1
SELECT k, c FROM t WHERE a = '';
> k int | c int
> 1 | 1
TRUNCATE t;
SELECT k, c FROM t WHERE a = 'x';
> k int | c int
INSERT INTO t (k, c, a) VALUES (3, 3, 'x') USING TIMESTAMP 1;
SELECT k, c FROM t WHERE a = 'x';
> k int | c int
> 3 | 3

## The winning timestamp decides what is found
CREATE TABLE t (k int, c int, a int, PRIMARY KEY (k, c));
CREATE INDEX ON t (a);
UPDATE t USING TIMESTAMP 20 SET a = 1 WHERE k = 1 AND c = 1;
UPDATE t USING TIMESTAMP 10 SET a = 2 WHERE k = 1 AND c = 1;
SELECT c FROM t WHERE a = 1;
> c int
> 1
SELECT c FROM t WHERE a = 2;
> c int
UPDATE t USING TIMESTAMP 20 SET a = 3 WHERE k = 1 AND c = 1;
SELECT c FROM t WHERE a = 1;
> c int
SELECT c FROM t WHERE a = 3;
> c int
> 1
UPDATE t USING TIMESTAMP 40 SET a = 3 WHERE k = 1 AND c = 2;
DELETE FROM t USING TIMESTAMP 30 WHERE k = 1 AND c > 0;
SELECT c FROM t WHERE a = 3;
> c int
> 2
DELETE FROM t USING TIMESTAMP 40 WHERE k = 1;
SELECT c FROM t WHERE a = 3;
> c int
UPDATE t USING TIMESTAMP 41 SET a = 3 WHERE k = 1 AND c = 1;
SELECT c FROM t WHERE a = 3;
> c int
> 1

## An expired value is not found
CREATE TABLE t (k int PRIMARY KEY, a int);
CREATE INDEX ON t (a);
INSERT INTO t (k, a) VALUES (1, 1) USING TTL 1;
INSERT INTO t (k, a) VALUES (2, 1) USING TTL 1;
UPDATE t SET a = 1 WHERE k = 2;
@wait 1.1
SELECT k FROM t WHERE a = 1;
> k int
> 2

## Rows come in clustering order, within slices and limits
CREATE TABLE t (k int, c int, a int, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC);
CREATE INDEX ON t (a);
UPDATE t SET a = 1 WHERE k IN (1, 2) AND c IN (1, 2, 3);
UPDATE t SET a = 2 WHERE k = 1 AND c = 2;
SELECT k, c FROM t WHERE a = 1;
> k int | c int
> 1 | 3
> 1 | 1
> 2 | 3
> 2 | 2
> 2 | 1
SELECT k, c FROM t WHERE a = 1 AND k = 2 AND c < 3;
> k int | c int
> 2 | 2
> 2 | 1
SELECT k, c FROM t WHERE a = 1 AND c >= 2 ALLOW FILTERING;
> k int | c int
> 1 | 3
> 2 | 3
> 2 | 2
SELECT k, c FROM t WHERE a = 1 PER PARTITION LIMIT 1;
> k int | c int
> 1 | 3
> 2 | 3
SELECT k, count(*) FROM t WHERE a = 1 GROUP BY k;
> k int | count bigint
> 1 | 2
> 2 | 3
SELECT k, c FROM t WHERE a = 1 AND k = 2 ORDER BY c ASC;
! invalid_query

## Key columns and static columns
CREATE TABLE t (p int, q int, c int, d int, s int STATIC, v int, PRIMARY KEY ((p, q), c, d));
CREATE INDEX ON t (q);
CREATE INDEX ON t (d);
CREATE INDEX ON t (s);
INSERT INTO t (p, q, c, d, s) VALUES (1, 1, 1, 1, 7);
UPDATE t SET v = 1 WHERE p = 1 AND q = 1 AND c = 2 AND d = 2;
INSERT INTO t (p, q, c, d) VALUES (2, 1, 1, 2);
INSERT INTO t (p, q, s) VALUES (3, 2, 7);
SELECT * FROM t WHERE q = 1;
> p int | q int | c int | d int | s int | v int
> 2 | 1 | 1 | 2 | null | null
> 1 | 1 | 1 | 1 | 7 | null
> 1 | 1 | 2 | 2 | 7 | 1
SELECT * FROM t WHERE d = 2;
> p int | q int | c int | d int | s int | v int
> 2 | 1 | 1 | 2 | null | null
> 1 | 1 | 2 | 2 | 7 | 1
SELECT * FROM t WHERE s = 7;
> p int | q int | c int | d int | s int | v int
> 1 | 1 | 1 | 1 | 7 | null
> 1 | 1 | 2 | 2 | 7 | 1
> 3 | 2 | null | null | 7 | null
SELECT DISTINCT p, q, s FROM t WHERE s = 7;
> p int | q int | s int
> 1 | 1 | 7
> 3 | 2 | 7
DELETE v FROM t WHERE p = 1 AND q = 1 AND c = 2 AND d = 2;
UPDATE t SET s = 8 WHERE p = 3 AND q = 2;
SELECT * FROM t WHERE d = 2;
> p int | q int | c int | d int | s int | v int
> 2 | 1 | 1 | 2 | null | null
SELECT * FROM t WHERE s = 7;
> p int | q int | c int | d int | s int | v int
> 1 | 1 | 1 | 1 | 7 | null

## Collections
CREATE TABLE t (k int PRIMARY KEY, l list<int>, s set<text>, m map<text, int>, f frozen<list<int>>);
CREATE INDEX ON t (l);
CREATE INDEX ON t (s);
CREATE INDEX t_keys ON t (keys(m));
CREATE INDEX t_values ON t (values(m));
CREATE INDEX t_entries ON t (entries(m));
CREATE INDEX ON t (full(f));
INSERT INTO t (k, l, s, m, f) VALUES (1, [1, 1, 2], {'a', 'b'}, {'x': 1, 'y': 1}, [1, 2]);
INSERT INTO t (k, l, s, m, f) VALUES (2, [2], {'b'}, {'x': 2}, []);
SELECT k FROM t WHERE l CONTAINS 1;
> k int
> 1
SELECT k FROM t WHERE s CONTAINS 'b';
> k int
> 1
> 2
SELECT k FROM t WHERE m CONTAINS KEY 'x';
> k int
> 1
> 2
SELECT k FROM t WHERE m CONTAINS 1;
> k int
> 1
SELECT k FROM t WHERE m['x'] = 2;
> k int
> 2
SELECT k FROM t WHERE f = [1, 2];
> k int
> 1
SELECT k FROM t WHERE f = [];
> k int
> 2
SELECT k FROM t WHERE f CONTAINS 1;
! invalid_query
DELETE l[0], m['x'] FROM t WHERE k = 1;
UPDATE t SET s = {'c'}, m['x'] = 3 WHERE k = 2;
SELECT k FROM t WHERE l CONTAINS 1;
> k int
> 1
SELECT k FROM t WHERE m CONTAINS 1;
> k int
> 1
SELECT k FROM t WHERE m CONTAINS KEY 'x';
> k int
> 2
SELECT k FROM t WHERE m['x'] = 2;
> k int
SELECT k FROM t WHERE s CONTAINS 'b';
> k int
> 1
SELECT k FROM t WHERE s CONTAINS 'a' AND s CONTAINS 'b' ALLOW FILTERING;
> k int
> 1
