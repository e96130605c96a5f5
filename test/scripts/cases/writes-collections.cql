## List order follows the statements, not their timestamps
CREATE TABLE t (k int PRIMARY KEY, l list<int>);
UPDATE t USING TIMESTAMP 9 SET l = l + [1] WHERE k = 1;
UPDATE t USING TIMESTAMP 5 SET l = l + [2] WHERE k = 1;
UPDATE t USING TIMESTAMP 5 SET l = [3, 4] + l WHERE k = 1;
BEGIN BATCH
  UPDATE t SET l = l + [6, 5] WHERE k = 1
  UPDATE t SET l = [7] + l WHERE k = 1
  UPDATE t SET l = l + [0] WHERE k = 1
  UPDATE t SET l = [9, 8] + l WHERE k = 1
APPLY BATCH;
SELECT * FROM t;
> k int | l list<int>
> 1 | [9, 8, 7, 3, 4, 1, 2, 6, 5, 0]

## List elements by index and by value
CREATE TABLE t (k int, c int, s list<int> STATIC, l list<int>, PRIMARY KEY (k, c));
INSERT INTO t (k, c, s, l) VALUES (1, 1, [1, 2, 3], [1, 2, 3, 2, 4, 5]);
UPDATE t SET l[0] = 9, s[2] = 8 WHERE k = 1 AND c = 1;
UPDATE t SET l = l - [2, 7] WHERE k = 1 AND c IN (1, 2);
DELETE s[0] FROM t WHERE k = 1;
UPDATE t SET l[1] = null WHERE k = 1 AND c = 1;
SELECT * FROM t;
> k int | c int | s list<int> | l list<int>
> 1 | 1 | [2, 8] | [9, 4, 5]
UPDATE t SET l[3] = 1 WHERE k = 1 AND c = 1;
! invalid_query
UPDATE t SET l[-1] = 1 WHERE k = 1 AND c = 1;
! invalid_query
UPDATE t SET l[null] = 1 WHERE k = 1 AND c = 1;
! invalid_query
UPDATE t SET l[0] = 1 WHERE k IN (1, 2, 3, 4, 5) AND c = 1;
! invalid_query
DELETE l[0] FROM t WHERE k = 1 AND c = 2;
! invalid_query
SELECT * FROM t;
> k int | c int | s list<int> | l list<int>
> 1 | 1 | [2, 8] | [9, 4, 5]

## An operation on a list sees those before it in its statement
CREATE TABLE t (k int PRIMARY KEY, l list<int>);
INSERT INTO t (k, l) VALUES (1, [1, 2, 3, 4, 5]);
DELETE l[0], l[1] FROM t WHERE k = 1;
SELECT * FROM t;
> k int | l list<int>
> 1 | [2, 4, 5]
UPDATE t SET l = [0] + l, l[1] = 7 WHERE k = 1;
SELECT * FROM t;
> k int | l list<int>
> 1 | [0, 7, 4, 5]
UPDATE t SET l = l + [8, 9], l = l - [8, 4] WHERE k = 1;
SELECT * FROM t;
> k int | l list<int>
> 1 | [0, 7, 5, 9]
BEGIN BATCH DELETE l[0] FROM t WHERE k = 1 DELETE l[1] FROM t WHERE k = 1 APPLY BATCH;
SELECT * FROM t;
> k int | l list<int>
> 1 | [5, 9]

## Sets and maps
CREATE TABLE t (k int PRIMARY KEY, s set<decimal>, m map<text, int>);
INSERT INTO t (k, s, m) VALUES (1, {2.50, 1}, {'a': 1, 'b': 2, '': 0});
UPDATE t SET s += {3.0}, s -= {1.00}, m['c'] = 3, m['a'] = null, m = m + {'d': 4} WHERE k = 1;
SELECT * FROM t;
> k int | m map<text, int> | s set<decimal>
> 1 | {'': 0, 'b': 2, 'c': 3, 'd': 4} | {2.50, 3.0}
DELETE s[2.5], m['c'] FROM t WHERE k = 1;
UPDATE t SET m = m - {'b', 'z'}, s = s + null WHERE k = 1;
SELECT * FROM t;
> k int | m map<text, int> | s set<decimal>
> 1 | {'': 0, 'd': 4} | {3.0}
UPDATE t SET s = {}, m = {'x': 1} WHERE k = 1;
SELECT * FROM t;
> k int | m map<text, int> | s set<decimal>
> 1 | {'x': 1} | null
UPDATE t SET s[1] = 1 WHERE k = 1;
! invalid_query
UPDATE t SET m[null] = 1 WHERE k = 1;
! invalid_query
UPDATE t SET m = m - {'a': 1} WHERE k = 1;
! invalid_query
UPDATE t SET s = {1} + s WHERE k = 1;
! invalid_query

## Replacing a collection spares what is written with the same timestamp, and deleting it does not
CREATE TABLE t (k int PRIMARY KEY, s set<int>);
UPDATE t USING TIMESTAMP 5 SET s = {1} WHERE k IN (1, 2, 3);
UPDATE t USING TIMESTAMP 5 SET s = {2} WHERE k = 1;
UPDATE t USING TIMESTAMP 5 SET s = null WHERE k = 2;
DELETE s FROM t USING TIMESTAMP 5 WHERE k = 3;
SELECT * FROM t;
> k int | s set<int>
> 1 | {1, 2}
> 2 | {1}

## Fields
CREATE TYPE p (x int, y text);
CREATE TABLE t (k int PRIMARY KEY, u p, f frozen<p>, l frozen<list<int>>);
UPDATE t SET u.y = 'a' WHERE k = 1;
SELECT u FROM t;
> u p
> {x: null, y: 'a'}
UPDATE t SET u = {x: 1} WHERE k = 1;
SELECT u FROM t;
> u p
> {x: 1, y: null}
DELETE u.x FROM t WHERE k = 1;
SELECT u FROM t;
> u p
UPDATE t SET u.z = 1 WHERE k = 1;
! invalid_query
UPDATE t SET f.x = 1 WHERE k = 1;
! invalid_query
UPDATE t SET u = u + {x: 1} WHERE k = 1;
! invalid_query
UPDATE t SET l = l + [1] WHERE k = 1;
! invalid_query
DELETE l[0] FROM t WHERE k = 1;
! invalid_query
DELETE l.x FROM t WHERE k = 1;
! invalid_query
