## A batch spans partitions, tables and keyspaces
CREATE KEYSPACE $ks_two WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
CREATE TABLE t (k int PRIMARY KEY, l list<int>);
CREATE TABLE $ks_two.t (k int PRIMARY KEY, v int);
BEGIN BATCH USING TIMESTAMP 7
  UPDATE t SET l = l + [1] WHERE k IN (1, 2, 3, 4, 5, 6)
  INSERT INTO $ks_two.t (k, v) VALUES (1, 1)
APPLY BATCH;
BEGIN UNLOGGED BATCH
  UPDATE t SET l[0] = 2 WHERE k IN (1, 3)
  DELETE FROM t WHERE k = 4
  INSERT INTO $ks_two.t (k, v) VALUES (2, 2) USING TIMESTAMP 8
APPLY BATCH;
SELECT * FROM t;
> k int | l list<int>
> 5 | [1]
> 1 | [2]
> 2 | [1]
> 6 | [1]
> 3 | [2]
SELECT k, v, writetime(v) FROM $ks_two.t;
> k int | v int | writetime(v) bigint
> 1 | 1 | 7
> 2 | 2 | 8

## The statements of a batch share one timestamp
CREATE TABLE t (k int PRIMARY KEY, v int);
BEGIN BATCH
  DELETE FROM t WHERE k IN (1, 2, 3)
  UPDATE t SET v = 2 WHERE k IN (1, 2, 3, 4, 5, 6)
  UPDATE t SET v = 1 WHERE k IN (4, 5, 6)
APPLY BATCH;
SELECT * FROM t;
> k int | v int
> 5 | 2
> 4 | 2
> 6 | 2
BEGIN BATCH APPLY BATCH;

## A batch that fails writes nothing
CREATE TABLE t (k int PRIMARY KEY, v int, l list<int>);
BEGIN UNLOGGED BATCH UPDATE t SET v = 1 WHERE k IN (1, 2, 3, 4, 5, 6) UPDATE t SET l[0] = 1 WHERE k = 7 APPLY BATCH;
! invalid_query
BEGIN BATCH UPDATE t SET v = 1 WHERE k IN (1, 2, 3) INSERT INTO t (k) VALUES (null) APPLY BATCH;
! invalid_query
BEGIN BATCH USING TTL 5 INSERT INTO t (k) VALUES (1) APPLY BATCH;
! invalid_query
BEGIN BATCH USING TIMESTAMP 5 INSERT INTO t (k) VALUES (1) USING TIMESTAMP 6 APPLY BATCH;
! invalid_query
SELECT * FROM t;
> k int | l list<int> | v int

## A batch with conditions is all or nothing
CREATE TABLE t (k int, c int, s int STATIC, v int, w int, PRIMARY KEY (k, c)) WITH CLUSTERING ORDER BY (c DESC);
BEGIN BATCH
  INSERT INTO t (k, c, v, w) VALUES (1, 1, 1, 1) IF NOT EXISTS
  INSERT INTO t (k, c, v, w) VALUES (1, 2, 2, 2)
  UPDATE t SET s = 1 WHERE k = 1 IF s = null
APPLY BATCH;
> [applied] boolean
> true
BEGIN BATCH
  UPDATE t SET v = 5 WHERE k = 1 AND c = 1 IF w = 1
  UPDATE t SET v = 5 WHERE k = 1 AND c = 2 IF v = 9
  UPDATE t SET v = 5 WHERE k = 1 AND c = 3 IF v = null
APPLY BATCH;
> [applied] boolean | k int | c int | w int | v int
> false | 1 | 2 | 2 | 2
> false | 1 | 1 | 1 | 1
BEGIN BATCH INSERT INTO t (k, c) VALUES (1, 3) IF NOT EXISTS INSERT INTO t (k, c) VALUES (1, 1) IF NOT EXISTS APPLY BATCH;
> [applied] boolean | k int | c int | s int | v int | w int
> false | 1 | 1 | null | 1 | 1
BEGIN BATCH UPDATE t SET s = 2 WHERE k = 1 IF s = 9 DELETE FROM t WHERE k = 1 APPLY BATCH;
> [applied] boolean | k int | c int | s int
> false | 1 | 2 | 1
BEGIN BATCH INSERT INTO t (k, s) VALUES (1, 2) IF NOT EXISTS DELETE FROM t WHERE k = 1 AND c > 1 APPLY BATCH;
> [applied] boolean | k int | c int | s int | v int | w int
> false | 1 | 2 | 1 | 2 | 2
BEGIN BATCH UPDATE t SET s = 2 WHERE k = 1 IF s = 1 DELETE FROM t WHERE k = 1 AND c > 1 APPLY BATCH;
> [applied] boolean
> true
SELECT * FROM t;
> k int | c int | s int | v int | w int
> 1 | 1 | 2 | 1 | 1

## What a batch with conditions refuses
CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c));
CREATE TABLE other (k int PRIMARY KEY);
BEGIN BATCH INSERT INTO t (k, c) VALUES (1, 1) IF NOT EXISTS INSERT INTO t (k, c) VALUES (2, 1) APPLY BATCH;
! invalid_query
BEGIN BATCH INSERT INTO t (k, c) VALUES (1, 1) IF NOT EXISTS INSERT INTO other (k) VALUES (1) APPLY BATCH;
! invalid_query
BEGIN BATCH INSERT INTO t (k, c) VALUES (1, 1) IF NOT EXISTS DELETE FROM t WHERE k = 1 AND c = 1 IF EXISTS APPLY BATCH;
! invalid_query
BEGIN BATCH INSERT INTO t (k, c) VALUES (1, 1) IF NOT EXISTS DELETE FROM t WHERE k = 1 AND c = 1 IF v = 1 APPLY BATCH;
! invalid_query
BEGIN BATCH INSERT INTO t (k, c) VALUES (1, 1) IF NOT EXISTS DELETE FROM t WHERE k = 1 AND c IN (2, 3) APPLY BATCH;
! invalid_query
BEGIN BATCH USING TIMESTAMP 5 INSERT INTO t (k, c) VALUES (1, 1) IF NOT EXISTS APPLY BATCH;
! invalid_query
SELECT * FROM t;
> k int | c int | v int

## A batch with conditions can delete a partition or a range and fill it anew
CREATE TABLE t (k int, c int, version int STATIC, v int, l list<int>, PRIMARY KEY (k, c));
UPDATE t SET version = 1, v = 1 WHERE k = 1 AND c IN (1, 2, 3);
BEGIN BATCH
  UPDATE t SET version = 2 WHERE k = 1 IF version = 1
  DELETE FROM t WHERE k = 1
  INSERT INTO t (k, c, l) VALUES (1, 2, [2])
  INSERT INTO t (k, c, v) VALUES (1, 4, 4)
APPLY BATCH;
> [applied] boolean
> true
SELECT * FROM t;
> k int | c int | version int | l list<int> | v int
> 1 | 2 | 2 | [2] | null
> 1 | 4 | 2 | null | 4
BEGIN BATCH
  INSERT INTO t (k, c, v) VALUES (1, 3, 3) IF NOT EXISTS
  DELETE FROM t WHERE k = 1 AND c > 2
  INSERT INTO t (k, c, v) VALUES (1, 5, 5)
  DELETE FROM t WHERE k = 1 AND c = 5
  INSERT INTO t (k, c, v, l) VALUES (1, 6, 6, [6])
  DELETE v, l FROM t WHERE k = 1 AND c = 6
APPLY BATCH;
> [applied] boolean
> true
SELECT * FROM t;
> k int | c int | version int | l list<int> | v int
> 1 | 2 | 2 | [2] | null
> 1 | 3 | 2 | null | 3
> 1 | 6 | 2 | null | null
CREATE TABLE flat (k int PRIMARY KEY, v int, w int);
INSERT INTO flat (k, v, w) VALUES (1, 1, 1);
BEGIN BATCH DELETE FROM flat WHERE k = 1 IF v = 1 INSERT INTO flat (k, v) VALUES (1, 2) APPLY BATCH;
> [applied] boolean
> true
SELECT * FROM flat;
> k int | v int | w int
> 1 | 2 | null
