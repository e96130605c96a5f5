## What a condition answers
CREATE TABLE t (k int PRIMARY KEY, a int, b int);
UPDATE t SET a = 1 WHERE k = 1 IF EXISTS;
> [applied] boolean
> false
UPDATE t SET a = 1 WHERE k = 1 IF b = 0;
> [applied] boolean
> false
INSERT INTO t (k, a, b) VALUES (1, 1, 2) IF NOT EXISTS;
> [applied] boolean
> true
INSERT INTO t (k, a) VALUES (1, 5) IF NOT EXISTS;
> [applied] boolean | k int | a int | b int
> false | 1 | 1 | 2
@prepare
INSERT INTO t (k, a) VALUES (1, 5) IF NOT EXISTS;
> [applied] boolean | k int | a int | b int
> false | 1 | 1 | 2
@prepare
UPDATE t SET a = 2 WHERE k = 1 IF b = 0;
> [applied] boolean | b int
> false | 2
UPDATE t SET a = 2 WHERE k = 1 IF b > 0 AND a != 1 AND b < 5;
> [applied] boolean | b int | a int
> false | 2 | 1
UPDATE t SET a = null WHERE k = 1 IF b IN (null, 2) AND a <= 1;
> [applied] boolean
> true
UPDATE t SET b = 3 WHERE k = 1 IF a < 5;
> [applied] boolean | a int
> false | null
UPDATE t SET b = 3 WHERE k = 1 IF a IN ();
> [applied] boolean | a int
> false | null
UPDATE t SET b = b + 10, a = a + 1 WHERE k = 1 IF a != 5;
> [applied] boolean
> true
SELECT * FROM t;
> k int | a int | b int
> 1 | null | 12
DELETE FROM t WHERE k = 1 IF EXISTS;
> [applied] boolean
> true
INSERT INTO t (k) VALUES (1) IF NOT EXISTS;
> [applied] boolean
> true
UPDATE t SET a = 1 WHERE k = 2 IF a = null;
> [applied] boolean
> true
SELECT * FROM t;
> k int | a int | b int
> 1 | null | null
> 2 | 1 | null

## Conditions on static columns
CREATE TABLE t (k int, c int, r int STATIC, s int STATIC, v int, PRIMARY KEY (k, c));
UPDATE t SET s = 1 WHERE k = 1 IF EXISTS;
> [applied] boolean
> false
INSERT INTO t (k, c, v) VALUES (1, 5, 5);
UPDATE t SET s = 1 WHERE k = 1 IF EXISTS;
> [applied] boolean | k int | c int | r int | s int | v int
> false | 1 | 5 | null | null | null
UPDATE t SET s = 1 WHERE k = 1 IF s = 7;
> [applied] boolean | s int
> false | null
INSERT INTO t (k, r) VALUES (1, 1) IF NOT EXISTS;
> [applied] boolean
> true
INSERT INTO t (k, s) VALUES (1, 2) IF NOT EXISTS;
> [applied] boolean | k int | c int | r int | s int | v int
> false | 1 | 5 | 1 | null | null
INSERT INTO t (k, c) VALUES (1, 5) IF NOT EXISTS;
> [applied] boolean | k int | c int | r int | s int | v int
> false | 1 | 5 | null | null | 5
INSERT INTO t (k, c, s) VALUES (1, 5, 1) IF NOT EXISTS;
> [applied] boolean | k int | c int | r int | s int | v int
> false | 1 | 5 | 1 | null | 5
UPDATE t SET v = 1 WHERE k = 1 AND c = 6 IF EXISTS;
> [applied] boolean
> false
UPDATE t SET v = 1, s = 1 WHERE k = 1 AND c = 6 IF EXISTS;
> [applied] boolean | k int | c int | r int | s int | v int
> false | 1 | null | 1 | null | null
UPDATE t SET v = 1 WHERE k = 1 AND c = 6 IF r = 2 AND v = null;
> [applied] boolean | v int | r int
> false | null | 1
UPDATE t SET v = 1 WHERE k = 1 AND c = 6 IF s = 2 AND v = null;
> [applied] boolean
> false
UPDATE t SET v = 1 WHERE k = 1 AND c = 6 IF s = 2;
> [applied] boolean | s int
> false | null
UPDATE t SET s = 1 WHERE k = 1 AND c = 5 IF v = 5;
> [applied] boolean
> true
DELETE r FROM t WHERE k = 1 IF s = 1;
> [applied] boolean
> true
DELETE FROM t WHERE k = 1 AND c = 6 IF EXISTS;
> [applied] boolean
> false
DELETE FROM t WHERE k = 1 IF s = 1;
! invalid_query
DELETE s FROM t WHERE k = 1 IF v = 1;
! invalid_query
SELECT * FROM t;
> k int | c int | r int | s int | v int
> 1 | 5 | null | 1 | 5

## Conditions on collections and fields
CREATE TYPE p (x int, y text);
CREATE TABLE t (k int PRIMARY KEY, v int, l list<int>, s set<int>, m map<int, int>, f frozen<list<int>>, u p);
UPDATE t SET v = 1 WHERE k = 1 IF l = [] AND s = null AND m[1] = null AND u.x = null AND l[3] != 1;
> [applied] boolean
> true
UPDATE t SET v = 1 WHERE k = 1 IF f = [];
> [applied] boolean | f list<int>
> false | null
INSERT INTO t (k, l, s, m, f, u) VALUES (1, [2, 1], {2, 1}, {1: 10}, [], {x: 1});
UPDATE t SET v = 2 WHERE k = 1 IF l > [2] AND l < [2, 2] AND l[1] = 1 AND l CONTAINS 2 AND f = [] AND f[0] = null;
> [applied] boolean
> true
UPDATE t SET v = 3 WHERE k = 1 IF s IN ({}, {1, 2}) AND m CONTAINS KEY 1 AND m CONTAINS 10 AND m[1] >= 10;
> [applied] boolean
> true
UPDATE t SET v = 4 WHERE k = 1 IF u = {x: 1, y: null} AND u.x IN (1) AND u.y = null AND u > {x: 0};
> [applied] boolean
> true
UPDATE t SET v = 5 WHERE k = 1 IF m CONTAINS 1;
> [applied] boolean | m map<int, int>
> false | {1: 10}
UPDATE t SET v = 5 WHERE k = 1 IF u.x != 1 AND s != {};
> [applied] boolean | u p | s set<int>
> false | {x: 1, y: null} | {1, 2}
UPDATE t SET l[0] = 7, l = l - [1] WHERE k = 1 IF v = 4;
> [applied] boolean
> true
SELECT v, l FROM t;
> v int | l list<int>
> 4 | [7]
UPDATE t SET v = 5 WHERE k = 1 IF l < [];
! invalid_query
UPDATE t SET v = 5 WHERE k = 1 IF l[-1] = 1;
! invalid_query
UPDATE t SET v = 5 WHERE k = 1 IF m[null] = 1;
! invalid_query
UPDATE t SET v = 5 WHERE k = 1 IF s[1] = 1;
! invalid_query
UPDATE t SET v = 5 WHERE k = 1 IF s CONTAINS KEY 1;
! invalid_query
UPDATE t SET v = 5 WHERE k = 1 IF s CONTAINS null;
! invalid_query
UPDATE t SET v = 5 WHERE k = 1 IF u.z = 1;
! invalid_query

## Conditions that are refused
CREATE TABLE t (k int, c int, v int, d duration, PRIMARY KEY (k, c));
UPDATE t SET v = 1 WHERE k IN (1, 2) AND c = 1 IF v = 1;
! invalid_query
UPDATE t SET v = 1 WHERE k = 1 AND c IN (1, 2) IF v = 1;
! invalid_query
UPDATE t SET v = 1 WHERE k IN (1) AND c IN (1) IF v = 1;
> [applied] boolean
> false
UPDATE t SET v = 1 WHERE k = 1 AND c = 1 IF c = 1;
! invalid_query
UPDATE t SET v = 1 WHERE k = 1 AND c = 1 IF v < null;
! invalid_query
UPDATE t SET v = 1 WHERE k = 1 AND c = 1 IF d > 1s;
! invalid_query
UPDATE t USING TIMESTAMP 1 SET v = 1 WHERE k = 1 AND c = 1 IF EXISTS;
! invalid_query
DELETE FROM t WHERE k = 1 AND c > 1 IF EXISTS;
! invalid_query

## A conditional write lands above what it read
CREATE TABLE t (k int PRIMARY KEY, v int);
INSERT INTO t (k, v) VALUES (1, 1) USING TIMESTAMP 9000000000000000;
DELETE FROM t USING TIMESTAMP 9000000000000000 WHERE k = 2;
UPDATE t SET v = 2 WHERE k = 1 IF v = 1;
> [applied] boolean
> true
INSERT INTO t (k, v) VALUES (2, 2) IF NOT EXISTS;
> [applied] boolean
> true
@differs Cassandra says that both were applied, and loses them.
SELECT k, v, writetime(v) FROM t;
> k int | v int | writetime(v) bigint
> 1 | 2 | 9000000000000001
> 2 | 2 | 9000000000000001
