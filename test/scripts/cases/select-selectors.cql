## Selectors are named and typed as in Cassandra
CREATE TYPE point (x int, y int);
CREATE TABLE t (k int PRIMARY KEY, a int, "Big" double, p point, s set<int>, m map<text, int>, f frozen<map<int, text>>);
INSERT INTO t (k, a, "Big", p, s, m, f) VALUES (1, 7, 2.5, {x: 3}, {1, 2, 3}, {'a': 1, 'b': 2}, {1: 'one'});
INSERT INTO t (k) VALUES (2);
SELECT a AS b, "Big", a + 1, -a, (a + 1) * "Big", cast(a AS text), cast(a AS int), token(k) FROM t;
> b int | Big double | a + 1 int | -a int | (a + 1) * Big double | cast(a as text) text | a int | system.token(k) bigint
> 7 | 2.5 | 8 | -7 | 20 | '7' | 7 | -4069959284402364209
> null | null | null | null | null | null | null | -3248873570005575792
SELECT p, p.x, p.y, m['b'], m['z'], s[2], s[2..], s[..0], m['a'..'a'], f[1], f[5..] FROM t;
> p point | p.x int | p.y int | m['b'] int | m['z'] int | s[2] int | s[2..] set<int> | s[..0] set<int> | m['a'..'a'] map<text, int> | f[1] text | f[5..] map<int, text>
> {x: 3, y: null} | 3 | null | 2 | null | 2 | {2, 3} | null | {'a': 1} | 'one' | {}
> null | null | null | null | null | null | null | null | null | null | null
SELECT (int) 1, (text) 'it''s', [a, k], {a, k}, (a, "Big"), (map<int, int>) {k: a}, (point) {y: a} FROM t WHERE k = 1;
> (int)1 int | (text)'it's' text | [a, k] list<int> | {a, k} set<int> | (a, Big) tuple<int, double> | (map<int, int>){k: a} map<int, int> | ($ks.point){y: a} point
> 1 | 'it''s' | [7, 1] | {1, 7} | (7, 2.5) | {1: 7} | {x: null, y: 7}
SELECT (list<int>) [1, 2], (vector<int, 2>) [a, k], ((point) {y: a}).y, (tuple<int, text>) (a, 'x') FROM t WHERE k = 1;
> (list<int>)[1, 2] list<int> | (vector<int, 2>)[a, k] vector<int, 2> | (($ks.point){y: a}).y int | (tuple<int, text>)(a, 'x') tuple<int, text>
> [1, 2] | [7, 1] | 7 | (7, 'x')
SELECT to_json(m) AS m, toJson(a) AS a, collection_count(s), map_keys(m), blob_as_int(int_as_blob(a)) FROM t;
> m text | a text | system.collection_count(s) int | system.map_keys(m) set<text> | system.blob_as_int(system.int_as_blob(a)) int
> '{"a": 1, "b": 2}' | '7' | 3 | {'a', 'b'} | 7
> 'null' | 'null' | null | null | null
SELECT JSON * FROM t;
> [json] text
> '{"k": 1, "\\"Big\\"": 2.5, "a": 7, "f": {"1": "one"}, "m": {"a": 1, "b": 2}, "p": {"x": 3, "y": null}, "s": [1, 2, 3]}'
> '{"k": 2, "\\"Big\\"": null, "a": null, "f": null, "m": null, "p": null, "s": null}'
SELECT JSON a + 1, "Big" AS "Large", m['a'] FROM t WHERE k = 1;
> [json] text
> '{"a + 1": 8, "\\"Large\\"": 2.5, "m[''a'']": 1}'
SELECT JSON count(*), max(a) FROM t;
> [json] text
> '{"count": 2, "system.max(a)": 7}'
SELECT 1 FROM t;
! invalid_query
SELECT {k: a} FROM t;
! invalid_query
SELECT a.x FROM t;
! invalid_query
SELECT p.z FROM t;
! invalid_query
SELECT a[1] FROM t;
! invalid_query
@differs Cassandra fails with a server error
SELECT m[null] FROM t WHERE k = 9;
! invalid_query
SELECT (text) a FROM t;
! invalid_query
SELECT nothing FROM t;
! invalid_query

## Write times and TTLs, of single cells and of many
CREATE TYPE point (x int, y int);
CREATE TABLE t (k int PRIMARY KEY, a int, p point, l list<int>, m map<text, int>, f frozen<set<int>>);
INSERT INTO t (k, a, l, m, f) VALUES (1, 1, [5], {'a': 1}, {1}) USING TIMESTAMP 10;
UPDATE t USING TIMESTAMP 20 SET m['b'] = 2, l = l + [6], p.y = 1 WHERE k = 1;
INSERT INTO t (k) VALUES (2);
SELECT writetime(a), maxwritetime(a), ttl(a), writetime(f), writetime(f[1]), writetime(f[2]) FROM t;
> writetime(a) bigint | maxwritetime(a) bigint | ttl(a) int | writetime(f) bigint | writetime(f[1]) bigint | writetime(f[2]) bigint
> 10 | 10 | null | 10 | 10 | null
> null | null | null | null | null | null
SELECT writetime(l), writetime(m), maxwritetime(m), writetime(m['b']), writetime(m['z']), writetime(m['b'..]) FROM t;
> writetime(l) list<bigint> | writetime(m) list<bigint> | maxwritetime(m) bigint | writetime(m['b']) bigint | writetime(m['z']) bigint | writetime(m['b'..]) list<bigint>
> [10, 20] | [10, 20] | 20 | 20 | null | [20]
> null | null | null | null | null | null
SELECT writetime(p.x), writetime(p.y), maxwritetime(p), ttl(m['a']) FROM t;
> writetime(p.x) bigint | writetime(p.y) bigint | maxwritetime(p) bigint | ttl(m['a']) int
> null | 20 | 20 | null
> null | null | null | null
SELECT writetime(p), ttl(m) FROM t;
> writetime(p) list<bigint> | ttl(m) list<int>
> [null, 20] | [null, null]
> null | null
SELECT max(writetime(a)), writetime(a) + 1 FROM t;
> system.max(writetime(a)) bigint | writetime(a) + 1 bigint
> 10 | 11
SELECT writetime(k) FROM t;
! invalid_query

## Aggregates, groups and limits
CREATE TABLE t (k int, a int, b int, v int, PRIMARY KEY (k, a, b));
SELECT count(*), max(v), sum(v), avg(v), k FROM t;
> count bigint | system.max(v) int | system.sum(v) int | system.avg(v) int | k int
> 0 | null | 0 | 0 | null
SELECT count(*) FROM t GROUP BY k;
> count bigint
BEGIN UNLOGGED BATCH
  INSERT INTO t (k, a, b, v) VALUES (1, 1, 1, 1); INSERT INTO t (k, a, b, v) VALUES (1, 1, 2, 2);
  INSERT INTO t (k, a, b, v) VALUES (1, 2, 1, 4); INSERT INTO t (k, a, b) VALUES (1, 3, 1);
  INSERT INTO t (k, a, b, v) VALUES (3, 1, 1, 8); INSERT INTO t (k, a, b, v) VALUES (3, 2, 2, 16);
  INSERT INTO t (k, a, b, v) VALUES (6, 1, 1, 32);
APPLY BATCH;
@page 2
SELECT count(*), count(1), count(v), min(v), sum(v) * 2, avg(cast(v AS double)), k, a FROM t LIMIT 1;
> count bigint | count bigint | system.count(v) bigint | system.min(v) int | system.sum(v) * 2 int | system.avg(cast(v as double)) double | k int | a int
> 7 | 7 | 6 | 1 | 126 | 10.5 | 1 | 1
SELECT k, a, b, sum(v) FROM t GROUP BY k;
> k int | a int | b int | system.sum(v) int
> 1 | 1 | 1 | 7
> 6 | 1 | 1 | 32
> 3 | 1 | 1 | 24
@page 2
SELECT k, a, count(*) FROM t GROUP BY k, a LIMIT 5;
> k int | a int | count bigint
> 1 | 1 | 2
> 1 | 2 | 1
> 1 | 3 | 1
> 6 | 1 | 1
> 3 | 1 | 1
@page 1
SELECT k, a, sum(v) FROM t GROUP BY k, a PER PARTITION LIMIT 2;
> k int | a int | system.sum(v) int
> 1 | 1 | 3
> 1 | 2 | 4
> 6 | 1 | 32
> 3 | 1 | 8
> 3 | 2 | 16
@page 1
SELECT a, b, sum(v) FROM t WHERE k = 1 GROUP BY a ORDER BY a DESC;
> a int | b int | system.sum(v) int
> 3 | 1 | 0
> 2 | 1 | 4
> 1 | 2 | 3
SELECT * FROM t WHERE k = 1 AND a = 1 GROUP BY b;
> k int | a int | b int | v int
> 1 | 1 | 1 | 1
> 1 | 1 | 2 | 2
@page 2
SELECT k, a, b FROM t PER PARTITION LIMIT 3 LIMIT 5;
> k int | a int | b int
> 1 | 1 | 1
> 1 | 1 | 2
> 1 | 2 | 1
> 6 | 1 | 1
> 3 | 1 | 1
SELECT DISTINCT k FROM t LIMIT 2;
> k int
> 1
> 6
SELECT DISTINCT count(k) FROM t;
> system.count(k) bigint
> 3
SELECT count(*) FROM t GROUP BY a;
! invalid_query
SELECT count(*) FROM t GROUP BY k, v;
! invalid_query
SELECT count(*) FROM t PER PARTITION LIMIT 1;
! invalid_query
SELECT max(max(v)) FROM t;
! invalid_query
SELECT * FROM t LIMIT 0;
! invalid_query

## GROUP BY a function of time
CREATE TABLE t (k int, at timestamp, v int, PRIMARY KEY (k, at));
INSERT INTO t (k, at, v) VALUES (1, '2024-05-01 10:05+0000', 1);
INSERT INTO t (k, at, v) VALUES (1, '2024-05-01 10:55+0000', 2);
INSERT INTO t (k, at, v) VALUES (1, '2024-05-01 11:00+0000', 4);
INSERT INTO t (k, at, v) VALUES (1, '2024-05-02 00:30+0000', 8);
@page 1
SELECT floor(at, 1h), sum(v) FROM t GROUP BY k, floor(at, 1h);
> system.floor(at, 1h) timestamp | system.sum(v) int
> 2024-05-01T10:00:00.000Z | 3
> 2024-05-01T11:00:00.000Z | 4
> 2024-05-02T00:00:00.000Z | 8
SELECT to_date(at), sum(v) FROM t WHERE k = 1 GROUP BY to_date(at) ORDER BY at DESC;
> system.to_date(at) date | system.sum(v) int
> 2024-05-02 | 8
> 2024-05-01 | 7
SELECT sum(v) FROM t GROUP BY k, to_json(at);
! invalid_query
SELECT sum(v) FROM t GROUP BY floor(at, 1h);
! invalid_query

## A map literal lifts the rule on selecting only static columns
CREATE TABLE t (k int, c int, s int STATIC, PRIMARY KEY (k, c));
INSERT INTO t (k, c, s) VALUES (1, 2, 3);
SELECT s FROM t WHERE k = 1 AND c = 2;
! invalid_query
SELECT (map<int, int>) {1: 2} AS m, s FROM t WHERE k = 1 AND c = 2;
> m map<int, int> | s int
> {1: 2} | 3

## Values after an empty IN are not looked at
CREATE TABLE t (a int, b int, v int, PRIMARY KEY ((a, b)));
UPDATE t SET v = 1 WHERE a IN () AND b = null;
UPDATE t SET v = 1 WHERE a = null AND b IN ();
! invalid_query
SELECT * FROM t WHERE a IN () AND b = null;
> a int | b int | v int
