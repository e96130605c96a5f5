-- Storage-attached indexes: equality, ranges, collections, text options and vectors.

## Equality and ranges, alone and together
CREATE TABLE t (k int, c int, n int, d double, s text, PRIMARY KEY (k, c));
CREATE INDEX ON t (n) USING 'sai';
CREATE CUSTOM INDEX ON t (d) USING 'StorageAttachedIndex';
CREATE INDEX ON t (s) USING 'sai';
BEGIN UNLOGGED BATCH
  INSERT INTO t (k, c, n, d, s) VALUES (1, 1, 9, 0.5, 'a') INSERT INTO t (k, c, n, d, s) VALUES (1, 2, -3, -1.5, 'b')
  INSERT INTO t (k, c, n, d, s) VALUES (2, 1, 4, 2, 'a') INSERT INTO t (k, c, n, d, s) VALUES (3, 1, 0, 8, 'b')
  INSERT INTO t (k, c, n, d, s) VALUES (5, 1, 4, 1, 'b') INSERT INTO t (k, c) VALUES (4, 1)
APPLY BATCH;
SELECT k, c FROM t WHERE n = 4;
> k int | c int
> 5 | 1
> 2 | 1
SELECT k, c, n FROM t WHERE n > -5;
> k int | c int | n int
> 5 | 1 | 4
> 1 | 1 | 9
> 1 | 2 | -3
> 2 | 1 | 4
> 3 | 1 | 0
SELECT k, c, n FROM t WHERE n >= 0 AND n < 9 LIMIT 2;
> k int | c int | n int
> 5 | 1 | 4
> 2 | 1 | 4
SELECT k, c FROM t WHERE n > 5 AND n < 5;
> k int | c int
SELECT k, c FROM t WHERE n <= 4 AND d > 0 AND s = 'b';
> k int | c int
> 5 | 1
> 3 | 1
SELECT k, c FROM t WHERE k = 1 AND d < 1;
> k int | c int
> 1 | 1
> 1 | 2
SELECT k, c FROM t WHERE n >= 0 AND token(k) > token(1);
> k int | c int
> 2 | 1
> 3 | 1
SELECT count(*), sum(n) FROM t WHERE d > 0;
> count bigint | system.sum(n) int
> 4 | 17
SELECT k, c FROM t WHERE s > 'a';
! invalid_query
SELECT k, c FROM t WHERE s > 'a' ALLOW FILTERING;
> k int | c int
> 5 | 1
> 1 | 2
> 3 | 1
SELECT k, c FROM t WHERE n IN (0, 9);
! invalid_query
SELECT k, c FROM t WHERE n = 4 AND c = 1;
! invalid_query
SELECT k, c FROM t WHERE k = 1 AND n > 0 ORDER BY c DESC;
! invalid_query
UPDATE t SET n = 5 WHERE k = 2 AND c = 1;
DELETE FROM t WHERE k = 1 AND c < 2;
DELETE n FROM t WHERE k = 3 AND c = 1;
SELECT k, c, n FROM t WHERE n >= 0;
> k int | c int | n int
> 5 | 1 | 4
> 2 | 1 | 5

## Ranges follow the order of each type
CREATE TABLE t (k int PRIMARY KEY, v varint, e decimal, ts timestamp, day date);
INSERT INTO t (k, v, e, ts, day) VALUES (1, -300, 1.50, '1969-12-31', '1969-12-31');
INSERT INTO t (k, v, e, ts, day) VALUES (2, 123456789012345678901234567890, -0.001, '2024-01-01', '2024-01-01');
@flush
INSERT INTO t (k, v, e, ts, day) VALUES (3, 128, 1e3, '2030-01-01', '2030-01-01');
CREATE INDEX ON t (v) USING 'sai';
CREATE INDEX ON t (e) USING 'sai';
CREATE INDEX ON t (ts) USING 'sai';
CREATE INDEX ON t (day) USING 'sai';
SELECT k FROM t WHERE v > 127;
> k int
> 2
> 3
SELECT k FROM t WHERE e = 1.5;
> k int
> 1
SELECT k FROM t WHERE e < 2;
> k int
> 1
> 2
SELECT k FROM t WHERE ts < '2025-01-01';
> k int
> 1
> 2
SELECT k FROM t WHERE day >= '1970-01-01';
> k int
> 2
> 3

## Text options
CREATE TABLE t (k int PRIMARY KEY, exact text, folded text, normal text, plain text);
CREATE INDEX ON t (exact) USING 'sai';
CREATE INDEX ON t (folded) USING 'sai' WITH OPTIONS = {'case_sensitive': 'false'};
CREATE INDEX ON t (normal) USING 'sai' WITH OPTIONS = {'normalize': 'true'};
CREATE INDEX ON t (plain) USING 'sai' WITH OPTIONS = {'ascii': 'true', 'case_sensitive': 'false'};
INSERT INTO t (k, exact, folded, normal, plain) VALUES (1, 'Émile', 'Émile', blob_as_text(0x65cc81), 'Ærø Émile');
SELECT k FROM t WHERE exact = 'émile';
> k int
SELECT k, folded FROM t WHERE folded = 'éMILE';
> k int | folded text
> 1 | 'Émile'
SELECT k FROM t WHERE normal = 'é';
> k int
> 1
SELECT k, plain FROM t WHERE plain = 'aero emile';
> k int | plain text
> 1 | 'Ærø Émile'
SELECT k FROM t WHERE folded = 'ÉMILE' AND plain = 'AERO EMILE';
> k int
> 1
UPDATE t SET folded = 'ÉMILE' WHERE k = 1;
SELECT k, folded FROM t WHERE folded = 'émile';
> k int | folded text
> 1 | 'ÉMILE'

## Collections
CREATE TABLE t (k int PRIMARY KEY, l list<int>, s set<text>, m map<text, int>, f frozen<set<int>>);
CREATE INDEX ON t (l) USING 'sai';
CREATE INDEX ON t (s) USING 'sai' WITH OPTIONS = {'case_sensitive': 'false'};
CREATE INDEX t_keys ON t (keys(m)) USING 'sai';
CREATE INDEX t_values ON t (values(m)) USING 'sai';
CREATE INDEX t_entries ON t (entries(m)) USING 'sai';
CREATE INDEX ON t (full(f)) USING 'sai';
INSERT INTO t (k, l, s, m, f) VALUES (1, [1, 1, 2], {'A', 'a', 'b'}, {'x': 1, 'y': 1}, {2, 1});
INSERT INTO t (k, l, s, m, f) VALUES (2, [2], {'B'}, {'x': 2}, {3});
SELECT k FROM t WHERE l CONTAINS 1 AND l CONTAINS 2;
> k int
> 1
SELECT k FROM t WHERE s CONTAINS 'b';
> k int
> 1
> 2
SELECT k FROM t WHERE m CONTAINS KEY 'x' AND m CONTAINS 2;
> k int
> 2
SELECT k FROM t WHERE m['y'] = 1;
> k int
> 1
SELECT k FROM t WHERE f = {1, 2};
> k int
> 1
UPDATE t SET s = s - {'a'}, l = l - [1], m = m - {'y'} WHERE k = 1;
SELECT k FROM t WHERE s CONTAINS 'a';
> k int
> 1
SELECT k FROM t WHERE l CONTAINS 1;
> k int
SELECT k FROM t WHERE m CONTAINS 1;
> k int
> 1

## Key columns and static columns
CREATE TABLE t (p int, q int, c int, s int STATIC, v int, PRIMARY KEY ((p, q), c)) WITH CLUSTERING ORDER BY (c DESC);
CREATE INDEX ON t (q) USING 'sai';
CREATE INDEX ON t (c) USING 'sai';
CREATE INDEX ON t (s) USING 'sai';
CREATE INDEX ON t (v) USING 'sai';
INSERT INTO t (p, q, c, s, v) VALUES (1, 1, 1, 7, 1);
INSERT INTO t (p, q, c, v) VALUES (1, 1, 2, 2);
INSERT INTO t (p, q, c, v) VALUES (2, 2, 3, 2);
INSERT INTO t (p, q, s) VALUES (3, 3, 8);
SELECT * FROM t WHERE q = 1;
> p int | q int | c int | s int | v int
> 1 | 1 | 2 | 7 | 2
> 1 | 1 | 1 | 7 | 1
SELECT * FROM t WHERE c >= 2;
> p int | q int | c int | s int | v int
> 2 | 2 | 3 | null | 2
> 1 | 1 | 2 | 7 | 2
SELECT * FROM t WHERE s >= 7;
> p int | q int | c int | s int | v int
> 3 | 3 | null | 8 | null
> 1 | 1 | 2 | 7 | 2
> 1 | 1 | 1 | 7 | 1
SELECT * FROM t WHERE s = 7 AND v = 2;
> p int | q int | c int | s int | v int
> 1 | 1 | 2 | 7 | 2

## Nearest vectors
CREATE TABLE t (k int PRIMARY KEY, tag text, other int, v vector<float, 2>);
CREATE INDEX ON t (v) USING 'sai' WITH OPTIONS = {'similarity_function': 'euclidean'};
CREATE INDEX ON t (tag) USING 'sai';
INSERT INTO t (k, tag, v) VALUES (1, 'a', [0, 1]);
INSERT INTO t (k, tag, v) VALUES (2, 'b', [0, 2]);
INSERT INTO t (k, tag, v) VALUES (3, 'a', [0, 4]);
@flush
INSERT INTO t (k, tag, v) VALUES (4, 'b', [0, 8]);
INSERT INTO t (k, tag) VALUES (5, 'a');
SELECT k FROM t ORDER BY v ANN OF [0, 3.5] LIMIT 3;
> k int
> 3
> 2
> 1
SELECT k, similarity_euclidean(v, [0, 3]) AS score FROM t WHERE tag = 'a' ORDER BY v ANN OF [0, 3] LIMIT 5;
> k int | score float
> 3 | 0.5
> 1 | 0.2
UPDATE t SET v = [0, 100] WHERE k = 3;
DELETE FROM t WHERE k = 2;
SELECT k FROM t ORDER BY v ANN OF [0, 3.5] LIMIT 2;
> k int
> 1
> 4
SELECT k FROM t WHERE k = 3 ORDER BY v ANN OF [0, 3.5] LIMIT 2;
> k int
> 3
SELECT k FROM t ORDER BY v ANN OF [0, 1];
! invalid_query
SELECT k FROM t ORDER BY v ANN OF [0, 1, 2] LIMIT 1;
! invalid_query
SELECT k FROM t WHERE other = 1 ORDER BY v ANN OF [0, 1] LIMIT 1 ALLOW FILTERING;
! invalid_query

## Nearest vectors by cosine, on a table that holds data
CREATE TABLE t (k int, c int, v vector<float, 2>, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v) VALUES (1, 1, [10, 0]);
INSERT INTO t (k, c, v) VALUES (1, 2, [1, 1]);
INSERT INTO t (k, c, v) VALUES (2, 1, [-1, 5]);
SELECT k, c FROM t ORDER BY v ANN OF [1, 0.1] LIMIT 3;
! invalid_query
CREATE INDEX ON t (v) USING 'sai';
SELECT k, c FROM t ORDER BY v ANN OF [1, 0.1] LIMIT 3;
> k int | c int
> 1 | 1
> 1 | 2
> 2 | 1
