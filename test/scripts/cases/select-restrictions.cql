## IN gives partitions in the order of their values, and a scan in the order of their tokens
CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c));
BEGIN UNLOGGED BATCH
  INSERT INTO t (k, c, v) VALUES (3, 1, 31); INSERT INTO t (k, c, v) VALUES (3, 4, 34);
  INSERT INTO t (k, c, v) VALUES (4, 2, 42); INSERT INTO t (k, c, v) VALUES (5, 3, 53);
  INSERT INTO t (k, c, v) VALUES (5, 0, 50); INSERT INTO t (k, c, v) VALUES (-1, 2, 12);
APPLY BATCH;
SELECT * FROM t WHERE k IN (5, 3, 4, 3, -1);
> k int | c int | v int
> -1 | 2 | 12
> 3 | 1 | 31
> 3 | 4 | 34
> 4 | 2 | 42
> 5 | 0 | 50
> 5 | 3 | 53
SELECT * FROM t WHERE k IN ();
> k int | c int | v int
SELECT * FROM t WHERE k IN (3, 5) AND c IN (4, 0, 4);
> k int | c int | v int
> 3 | 4 | 34
> 5 | 0 | 50
SELECT token(k), k, c FROM t;
> system.token(k) bigint | k int | c int
> -7509452495886106294 | 5 | 0
> -7509452495886106294 | 5 | 3
> -2729420104000364805 | 4 | 2
> 7297452126230313552 | -1 | 2
> 9010454139840013625 | 3 | 1
> 9010454139840013625 | 3 | 4
SELECT k, c FROM t WHERE token(k) > token(5) AND token(k) <= token(4);
> k int | c int
> 4 | 2
SELECT k, c FROM t WHERE token(k) > token(4) AND token(k) <= -9223372036854775808;
> k int | c int
> -1 | 2
> 3 | 1
> 3 | 4
SELECT k, c FROM t WHERE token(k) > 9223372036854775807;
> k int | c int
SELECT k, c FROM t WHERE token(k) > token(4) AND token(k) < token(5);
> k int | c int
SELECT k, c FROM t WHERE token(k) = token(3);
> k int | c int
> 3 | 1
> 3 | 4
SELECT k, c FROM t WHERE k IN (3, 4, 5) AND token(k) >= token(4);
> k int | c int
> 3 | 1
> 3 | 4
> 4 | 2
@page 0
SELECT k, c FROM t WHERE k IN (3, 4, 5) ORDER BY c;
> k int | c int
> 5 | 0
> 3 | 1
> 4 | 2
> 5 | 3
> 3 | 4
@page 0
SELECT v FROM t WHERE k IN (-1, 3, 4, 5) ORDER BY c DESC LIMIT 4;
> v int
> 34
> 53
> 12
> 42
@page 0
SELECT k, max(v) FROM t WHERE k IN (3, 4, 5) GROUP BY k ORDER BY c DESC;
> k int | system.max(v) int
> 3 | 34
> 5 | 53
> 4 | 42
@page 2
SELECT k, c FROM t WHERE k IN (3, 4, 5) ORDER BY c;
! invalid_query
@differs Cassandra 5.0 has no BETWEEN
SELECT c FROM t WHERE k = 3 AND c BETWEEN 1 AND 3;
> c int
> 1

## Tuples compare by value under a mixed clustering order
CREATE TABLE t (k int, a int, b int, c int, PRIMARY KEY (k, a, b, c)) WITH CLUSTERING ORDER BY (a ASC, b DESC, c ASC);
BEGIN BATCH
  INSERT INTO t (k, a, b, c) VALUES (0, 0, 0, 0); INSERT INTO t (k, a, b, c) VALUES (0, 0, 1, 1);
  INSERT INTO t (k, a, b, c) VALUES (0, 1, 0, 0); INSERT INTO t (k, a, b, c) VALUES (0, 1, 1, 0);
  INSERT INTO t (k, a, b, c) VALUES (0, 1, 1, 1); INSERT INTO t (k, a, b, c) VALUES (0, 1, 2, 0);
  INSERT INTO t (k, a, b, c) VALUES (0, 2, 0, 1);
APPLY BATCH;
SELECT a, b, c FROM t WHERE k = 0 AND (a, b, c) > (1, 1, 0);
> a int | b int | c int
> 1 | 2 | 0
> 1 | 1 | 1
> 2 | 0 | 1
SELECT a, b, c FROM t WHERE k = 0 AND (a, b) <= (1, 1);
> a int | b int | c int
> 0 | 1 | 1
> 0 | 0 | 0
> 1 | 1 | 0
> 1 | 1 | 1
> 1 | 0 | 0
SELECT a, b, c FROM t WHERE k = 0 AND (a, b, c) >= (0, 1, 1) AND (a, b) < (1, 2) ORDER BY a DESC;
> a int | b int | c int
> 1 | 0 | 0
> 1 | 1 | 1
> 1 | 1 | 0
> 0 | 1 | 1
SELECT a, b, c FROM t WHERE k = 0 AND a IN (0, 1) AND (b, c) > (0, 0);
> a int | b int | c int
> 0 | 1 | 1
> 1 | 2 | 0
> 1 | 1 | 0
> 1 | 1 | 1
SELECT a, b, c FROM t WHERE k = 0 AND (a, b) IN ((1, 0), (1, 1), (0, 0));
> a int | b int | c int
> 0 | 0 | 0
> 1 | 1 | 0
> 1 | 1 | 1
> 1 | 0 | 0
SELECT a, b, c FROM t WHERE k = 0 AND a = 1 AND b > 0 ORDER BY b ASC, c DESC;
> a int | b int | c int
> 1 | 1 | 1
> 1 | 1 | 0
> 1 | 2 | 0
SELECT a, b, c FROM t WHERE k = 0 AND a > 1 AND a < 1;
> a int | b int | c int
SELECT * FROM t WHERE k = 0 AND (a, c) > (0, 0);
! invalid_query
SELECT * FROM t WHERE k = 0 AND (a, b) > (0, 0) AND b < 1;
! invalid_query
SELECT * FROM t WHERE k = 0 AND (a, b) = (0, null);
! invalid_query
SELECT * FROM t WHERE k = 0 AND (b, c) > (0, 0) ALLOW FILTERING;
! invalid_query
SELECT * FROM t WHERE k = 0 ORDER BY a ASC, b ASC;
! invalid_query
SELECT * FROM t WHERE k = 0 ORDER BY b;
! invalid_query
SELECT * FROM t ORDER BY a;
! invalid_query

## What the keys cannot serve needs ALLOW FILTERING
CREATE TABLE t (p int, q int, a int, b int, v text, l list<int>, m map<text, int>, f frozen<set<int>>, PRIMARY KEY ((p, q), a, b));
INSERT INTO t (p, q, a, b, v, l, m, f) VALUES (1, 1, 1, 1, 'x', [1, 2], {'a': 1}, {1});
INSERT INTO t (p, q, a, b, v, l, m, f) VALUES (1, 2, 1, 2, 'y', [2, 3], {'a': 2, 'b': 1}, {1, 2});
INSERT INTO t (p, q, a, b) VALUES (2, 1, 2, 2);
SELECT p, q FROM t WHERE p = 1;
! invalid_query
SELECT p, q FROM t WHERE a = 1;
! invalid_query
SELECT p, q FROM t WHERE p = 1 AND q = 1 AND b = 1;
! invalid_query
SELECT p, q FROM t WHERE p = 1 AND q = 1 AND a > 0 AND b = 1;
! invalid_query
SELECT p, q FROM t WHERE p = 1 AND q = 1 AND v = 'x';
! invalid_query
SELECT p, q FROM t WHERE p = 1 AND q > 1 ALLOW FILTERING;
> p int | q int
> 1 | 2
SELECT p, q FROM t WHERE b = 2 ALLOW FILTERING;
> p int | q int
> 2 | 1
> 1 | 2
SELECT p, q FROM t WHERE v < 'y' ALLOW FILTERING;
> p int | q int
> 1 | 1
SELECT p, q FROM t WHERE v IN ('z', 'y') ALLOW FILTERING;
> p int | q int
> 1 | 2
SELECT p, q FROM t WHERE l CONTAINS 2 AND l CONTAINS 3 ALLOW FILTERING;
> p int | q int
> 1 | 2
SELECT p, q FROM t WHERE m CONTAINS 1 ALLOW FILTERING;
> p int | q int
> 1 | 2
> 1 | 1
SELECT p, q FROM t WHERE m CONTAINS KEY 'b' ALLOW FILTERING;
> p int | q int
> 1 | 2
SELECT p, q FROM t WHERE m['a'] = 1 ALLOW FILTERING;
> p int | q int
> 1 | 1
SELECT p, q FROM t WHERE f CONTAINS 1 ALLOW FILTERING;
> p int | q int
> 1 | 2
> 1 | 1
SELECT p, q FROM t WHERE f > {1} ALLOW FILTERING;
> p int | q int
> 1 | 2
SELECT p, q FROM t WHERE l = [1, 2] ALLOW FILTERING;
! invalid_query
SELECT p, q FROM t WHERE v = null ALLOW FILTERING;
! invalid_query
SELECT p, q FROM t WHERE v != 'x' ALLOW FILTERING;
! invalid_query
SELECT p, q FROM t WHERE v LIKE 'x%' ALLOW FILTERING;
! invalid_query
SELECT p, q FROM t WHERE v IS NOT NULL ALLOW FILTERING;
! invalid_query
SELECT p, q FROM t WHERE v = 'x' AND v = 'x' ALLOW FILTERING;
! invalid_query
SELECT p, q FROM t WHERE token(q, p) > 0;
! invalid_query

## A partition with only static values gives one row, unless rows are restricted
CREATE TABLE t (k int, c int, s int STATIC, v int, PRIMARY KEY (k, c));
INSERT INTO t (k, s) VALUES (1, 10);
INSERT INTO t (k, c, s, v) VALUES (2, 1, 20, 1);
INSERT INTO t (k, c, v) VALUES (2, 2, 2);
INSERT INTO t (k, c, v) VALUES (3, 1, 3);
INSERT INTO t (k, s) VALUES (4, 40);
SELECT * FROM t;
> k int | c int | s int | v int
> 1 | null | 10 | null
> 2 | 1 | 20 | 1
> 2 | 2 | 20 | 2
> 4 | null | 40 | null
> 3 | 1 | null | 3
@page 1
SELECT * FROM t;
> k int | c int | s int | v int
> 1 | null | 10 | null
> 2 | 1 | 20 | 1
> 2 | 2 | 20 | 2
> 4 | null | 40 | null
> 3 | 1 | null | 3
@page 1
SELECT * FROM t WHERE k = 2 ORDER BY c DESC;
> k int | c int | s int | v int
> 2 | 2 | 20 | 2
> 2 | 1 | 20 | 1
SELECT * FROM t WHERE k = 1 AND c > 0;
> k int | c int | s int | v int
SELECT * FROM t WHERE s >= 20 ALLOW FILTERING;
> k int | c int | s int | v int
> 2 | 1 | 20 | 1
> 2 | 2 | 20 | 2
> 4 | null | 40 | null
SELECT * FROM t WHERE v > 0 ALLOW FILTERING;
> k int | c int | s int | v int
> 2 | 1 | 20 | 1
> 2 | 2 | 20 | 2
> 3 | 1 | null | 3
SELECT DISTINCT k, s FROM t;
> k int | s int
> 1 | 10
> 2 | 20
> 4 | 40
> 3 | null
SELECT DISTINCT s FROM t WHERE k IN (1, 2, 3);
> s int
> 10
> 20
> null
SELECT count(*), count(c), sum(s) FROM t;
> count bigint | system.count(c) bigint | system.sum(s) int
> 5 | 3 | 90
SELECT k, c, count(*) FROM t GROUP BY k, c;
> k int | c int | count bigint
> 1 | null | 1
> 2 | 1 | 1
> 2 | 2 | 1
> 4 | null | 1
> 3 | 1 | 1
@page 0
SELECT k, c FROM t WHERE k IN (1, 2) ORDER BY c DESC;
> k int | c int
> 2 | 2
> 2 | 1
> 1 | null
SELECT s FROM t WHERE k = 2 AND c = 1;
! invalid_query
SELECT DISTINCT s FROM t;
! invalid_query
SELECT DISTINCT k, v FROM t;
! invalid_query

## Indexes decide what needs ALLOW FILTERING
CREATE TABLE t (k int, c int, a int, b int, x int, name text, tags set<text>, PRIMARY KEY (k, c));
CREATE INDEX ON t (a) USING 'sai';
CREATE INDEX ON t (b) USING 'sai';
CREATE INDEX ON t (x);
CREATE INDEX ON t (name) USING 'sai' WITH OPTIONS = {'case_sensitive': 'false', 'normalize': 'true', 'ascii': 'true'};
CREATE INDEX ON t (tags) USING 'sai' WITH OPTIONS = {'case_sensitive': 'false'};
INSERT INTO t (k, c, a, b, x, name, tags) VALUES (1, 1, 1, 1, 1, 'Zoë Straße', {'Red', 'blue'});
INSERT INTO t (k, c, a, b, x, name, tags) VALUES (1, 2, 2, 1, 2, 'Łukasz', {'RED'});
INSERT INTO t (k, c, a, b, x, name) VALUES (2, 1, 3, 2, 1, 'zoe strasse');
SELECT k, c FROM t WHERE a > 1 AND b = 1;
> k int | c int
> 1 | 2
SELECT k, c FROM t WHERE k = 1 AND c > 0 AND x = 1;
> k int | c int
> 1 | 1
SELECT k, c FROM t WHERE name = 'ZOE STRASSE';
> k int | c int
> 1 | 1
> 2 | 1
SELECT k, c FROM t WHERE name = 'lukasz';
> k int | c int
> 1 | 2
SELECT k, c FROM t WHERE tags CONTAINS 'red' AND tags CONTAINS 'BLUE';
> k int | c int
> 1 | 1
SELECT k, c FROM t WHERE a = 1 AND x = 1 ALLOW FILTERING;
> k int | c int
> 1 | 1
SELECT k, c FROM t WHERE a = 1 AND x = 1;
! invalid_query
SELECT k, c FROM t WHERE x > 1;
! invalid_query
SELECT k, c FROM t WHERE name > 'a';
! invalid_query
SELECT k, c FROM t WHERE a IN (1, 2);
! invalid_query
SELECT k, c FROM t WHERE c = 1 AND a = 1;
! invalid_query
SELECT k, c FROM t WHERE k IN (1, 2) AND a = 1;
! invalid_query
SELECT k, c FROM t WHERE k = 1 AND a = 1 ORDER BY c;
! invalid_query

## ANN OF orders by similarity, after filters
CREATE TABLE t (k int, c int, kind int, plain int, e vector<float, 2>, PRIMARY KEY (k, c));
CREATE INDEX ON t (e) USING 'sai';
CREATE INDEX ON t (kind) USING 'sai';
INSERT INTO t (k, c, kind, e) VALUES (1, 1, 0, [1, 0]);
INSERT INTO t (k, c, kind, e) VALUES (1, 2, 1, [1, 3]);
INSERT INTO t (k, c, kind, e) VALUES (2, 1, 0, [1, 1]);
INSERT INTO t (k, c, kind, e) VALUES (3, 1, 1, [-1, 0.5]);
INSERT INTO t (k, c, kind) VALUES (4, 1, 1);
SELECT k, c FROM t ORDER BY e ANN OF [1, 0.1] LIMIT 10;
> k int | c int
> 1 | 1
> 2 | 1
> 1 | 2
> 3 | 1
SELECT k, c FROM t ORDER BY e ANN OF [0, 1] LIMIT 2;
> k int | c int
> 1 | 2
> 2 | 1
SELECT k, c FROM t WHERE kind = 1 ORDER BY e ANN OF [1, 0] LIMIT 1;
> k int | c int
> 1 | 2
SELECT k, c FROM t WHERE k = 1 ORDER BY e ANN OF [0, 1] LIMIT 5;
> k int | c int
> 1 | 2
> 1 | 1
SELECT k FROM t ORDER BY e ANN OF [1, 0];
! invalid_query
SELECT k FROM t ORDER BY e ANN OF [1, 0] LIMIT 1001;
! invalid_query
SELECT k FROM t WHERE plain = 1 ORDER BY e ANN OF [1, 0] LIMIT 1 ALLOW FILTERING;
! invalid_query
SELECT count(*) FROM t ORDER BY e ANN OF [1, 0] LIMIT 1;
! invalid_query
SELECT k FROM t WHERE e = [1, 0] ALLOW FILTERING;
! invalid_query
