## Counters add up and wrap around
CREATE TABLE t (k int, c int, s counter STATIC, a counter, b counter, PRIMARY KEY (k, c));
UPDATE t SET a = a + 4294967295, s = s - 1 WHERE k = 1 AND c = 1;
UPDATE t SET a += 1 WHERE k IN (1, 2) AND c IN (1, 2);
UPDATE t SET s = s -4294967296 WHERE k = 1;
UPDATE t SET b = b + 9223372036854775807, b = b + 2 WHERE k = 2 AND c = 1;
UPDATE t SET b = b + 0 WHERE k = 2 AND c = 2;
SELECT * FROM t;
> k int | c int | s counter | a counter | b counter
> 1 | 1 | -4294967297 | 4294967296 | null
> 1 | 2 | -4294967297 | 1 | null
> 2 | 1 | null | 1 | -9223372036854775807
> 2 | 2 | null | 1 | 0
SELECT k, c FROM t WHERE b = 0 ALLOW FILTERING;
> k int | c int
> 2 | 2
DELETE a FROM t WHERE k = 2 AND c = 1;
DELETE FROM t WHERE k = 1 AND c = 2;
SELECT * FROM t;
> k int | c int | s counter | a counter | b counter
> 1 | 1 | -4294967297 | 4294967296 | null
> 2 | 1 | null | null | -9223372036854775807
> 2 | 2 | null | 1 | 0

## Every statement of a batch counts
CREATE TABLE t (k int, c int, s counter STATIC, a counter, PRIMARY KEY (k, c));
BEGIN COUNTER BATCH
  UPDATE t SET a = a + 10, s = s + 1 WHERE k = 1 AND c = 1
  UPDATE t SET a = a - 3, s = s + 1 WHERE k IN (1, 2, 3, 4) AND c IN (1, 2)
  UPDATE t SET s = s + 100 WHERE k = 1
  DELETE FROM t WHERE k = 4 AND c = 2
APPLY BATCH;
BEGIN UNLOGGED BATCH UPDATE t SET a = a + 1 WHERE k = 1 AND c = 1 UPDATE t SET a = a + 1 WHERE k = 1 AND c = 1 APPLY BATCH;
SELECT * FROM t;
> k int | c int | s counter | a counter
> 1 | 1 | 103 | 9
> 1 | 2 | 103 | -3
> 2 | 1 | 2 | -3
> 2 | 2 | 2 | -3
> 4 | 1 | 2 | -3
> 3 | 1 | 2 | -3
> 3 | 2 | 2 | -3

## A deleted counter starts again
CREATE TABLE t (k int PRIMARY KEY, a counter);
UPDATE t SET a = a + 5 WHERE k = 1;
DELETE a FROM t WHERE k = 1;
UPDATE t SET a = a + 1 WHERE k = 1;
@differs In Cassandra the result of counting after a deletion is undefined.
SELECT * FROM t;
> k int | a counter
> 1 | 1

## What counters refuse
CREATE TABLE t (k int PRIMARY KEY, a counter);
CREATE TABLE plain (k int PRIMARY KEY, v int);
INSERT INTO t (k, a) VALUES (1, 1);
! invalid_query
UPDATE t SET a = 1 WHERE k = 1;
! invalid_query
UPDATE t SET a = a + null WHERE k = 1;
! invalid_query
UPDATE t SET a = a - -9223372036854775808 WHERE k = 1;
! invalid_query
UPDATE t USING TTL 5 SET a = a + 1 WHERE k = 1;
! invalid_query
DELETE FROM t USING TIMESTAMP 5 WHERE k = 1;
! invalid_query
UPDATE t SET a = a + 1 WHERE k = 1 IF EXISTS;
! invalid_query
BEGIN BATCH UPDATE t SET a = a + 1 WHERE k = 1 APPLY BATCH;
! invalid_query
BEGIN COUNTER BATCH USING TIMESTAMP 5 UPDATE t SET a = a + 1 WHERE k = 1 APPLY BATCH;
! invalid_query
BEGIN COUNTER BATCH UPDATE plain SET v = 1 WHERE k = 1 APPLY BATCH;
! invalid_query
BEGIN UNLOGGED BATCH UPDATE t SET a = a + 1 WHERE k = 1 UPDATE plain SET v = 1 WHERE k = 1 APPLY BATCH;
! invalid_query
SELECT * FROM t;
> k int | a counter
