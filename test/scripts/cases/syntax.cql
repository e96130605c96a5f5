## Names, keywords and comments
CREATE TABLE Mixed (Key int PRIMARY KEY, "Key" int, "a""b" int, "select" int, json int, distinct int, ttl int, "__proto__" int, between int,);
InSeRt /* anywhere */ INTO mixed (KEY, "Key", "a""b", "select", json, distinct, ttl, "__proto__", between) VALUES (1, 2, 3, 4, 5, 6, 7, 8, 9);;
@native
SELECT * FROM "mixed";
> key int | Key int | __proto__ int | a"b int | between int | distinct int | json int | select int | ttl int
> 1 | 2 | 8 | 3 | 9 | 6 | 5 | 4 | 7
SELECT json, distinct, ttl FROM mixed;
> json int | distinct int | ttl int
> 5 | 6 | 7
SELECT distinct FROM mixed;
> distinct int
> 6
SELECT JSON json FROM mixed;
> [json] text
> '{"json": 5}'
SELECT DISTINCT key FROM mixed;
> key int
> 1
SELECT JSON DISTINCT key FROM mixed;
> [json] text
> '{"key": 1}'
SELECT key FROM mixed WHERE ((key = 1)) AND between = 9 ALLOW FILTERING;
> key int
> 1
SELECT select FROM mixed;
! syntax_error
SELECT * FROM "Mixed";
! invalid_query
SELECT "" FROM mixed;
! syntax_error
SELECT * FROM "";
! syntax_error
CREATE TABLE t (k int PRIMARY KEY, true int);
! syntax_error
CREATE TABLE t (k int PRIMARY KEY, P1D int);
! syntax_error
CREATE TABLE t (k int PRIMARY KEY, _v int);
! syntax_error

## Literals
CREATE TABLE t (k int PRIMARY KEY, s text, d double, b blob, u uuid, p duration, f boolean);
INSERT INTO t (k, s, d, b, u, p, f) VALUES (1, 'it''s', 1., 0x, abcdef01-2345-4789-8bcd-ef0123456789, 1y2mo3w4d5h6m7s8ms9us10ns, TRUE);
INSERT INTO t (k, s, d, b, u, p, f) VALUES (2, $$it's -- /* $ $$, -1.5E+3, 0XaB, 12345678-2345-4789-8BCD-EF0123456789, -P1Y2M3DT4H5M6S, false);
INSERT INTO t (k, s, d, u, p) VALUES (3, '', -NaN, 1e345678-2345-4789-8bcd-ef0123456789, P0001-02-03T04:05:06);
INSERT INTO t (k, s, d, p) VALUES (4, '''', -infinity, P2W);
INSERT INTO t (k, d, p) VALUES (5, 2e2, -3µs);
INSERT INTO t (k, d, p) VALUES (-6, - 2 * (3 + 4) % 5, PT1M);
SELECT * FROM t WHERE k IN (1, 2, 3, 4, 5, -6);
> k int | b blob | d double | f boolean | p duration | s text | u uuid
> -6 | null | -4 | null | 1m | null | null
> 1 | 0x | 1 | true | 1y2mo25d5h6m7s8ms9us10ns | 'it''s' | abcdef01-2345-4789-8bcd-ef0123456789
> 2 | 0xab | -1500 | false | -1y2mo3d4h5m6s | 'it''s -- /* $ ' | 12345678-2345-4789-8bcd-ef0123456789
> 3 | null | NaN | null | 1y2mo3d4h5m6s | '' | 1e345678-2345-4789-8bcd-ef0123456789
> 4 | null | -Infinity | null | 14d | '''' | null
> 5 | null | 200 | null | -3us | null | null
INSERT INTO t (k, d) VALUES (7, .5);
! syntax_error
INSERT INTO t (k, d) VALUES (7, +5);
! syntax_error
INSERT INTO t (k, d) VALUES (7, 2-1);
! syntax_error
INSERT INTO t (k, s) VALUES (7, "text");
! syntax_error
INSERT INTO t (k, s) VALUES (7, text);
! syntax_error
INSERT INTO t (k, s) VALUES (7, ());
! syntax_error

## Clauses out of place
CREATE TABLE t (k int, c int, v int, l list<int>, PRIMARY KEY (k, c));
SELECT * FROM t WHERE k = 1 OR k = 2;
! syntax_error
SELECT * FROM t LIMIT 1 WHERE k = 1;
! syntax_error
SELECT * FROM t LIMIT '1';
! syntax_error
SELECT *, k FROM t;
! syntax_error
SELECT * FROM t WHERE k IS NULL;
! syntax_error
SELECT * FROM t WHERE token(k) IN (1);
! syntax_error
SELECT * FROM t WHERE (c) = 1;
! syntax_error
SELECT * FROM t WHERE k = 1 AND c IN 1;
! syntax_error
SELECT * FROM t; SELECT * FROM t;
! syntax_error
SELECT * FROM ?;
! syntax_error
UPDATE t SET v = 1;
! syntax_error
UPDATE t SET v = c + 1 WHERE k = 1 AND c = 1;
! syntax_error
UPDATE t SET v = 1, v = 2 WHERE k = 1 AND c = 1;
! syntax_error
UPDATE t SET l = [1], l[0] = 2 WHERE k = 1 AND c = 1;
! syntax_error
UPDATE t SET l = [1] + v WHERE k = 1 AND c = 1;
! syntax_error
UPDATE t SET l = [1] + l + [2] WHERE k = 1 AND c = 1;
! syntax_error
DELETE FROM t USING TTL 1 WHERE k = 1;
! syntax_error
INSERT INTO t (k, c) VALUES (1, 1) USING TTL 1 IF NOT EXISTS;
! syntax_error
BEGIN BATCH SELECT * FROM t; APPLY BATCH;
! syntax_error

## BETWEEN includes both ends
CREATE TABLE t (k int, c int, d int, PRIMARY KEY (k, c, d));
BEGIN BATCH INSERT INTO t (k, c, d) VALUES (0, 1, 1) INSERT INTO t (k, c, d) VALUES (0, 2, 2) INSERT INTO t (k, c, d) VALUES (0, 3, 3) APPLY BATCH;
@differs BETWEEN is a syntax error in Cassandra 5.0
SELECT c FROM t WHERE c BETWEEN 2 AND 3 AND k = 0;
> c int
> 2
> 3
@differs BETWEEN is a syntax error in Cassandra 5.0
SELECT c FROM t WHERE k = 0 AND (c, d) BETWEEN (1, 2) AND (3, 2);
> c int
> 2

## What is refused by name
CREATE TABLE t (k int PRIMARY KEY, v text);
CREATE FUNCTION f (a int) CALLED ON NULL INPUT RETURNS int LANGUAGE java AS 'return a;';
! invalid_query
CREATE OR REPLACE AGGREGATE a (int) SFUNC f STYPE int;
! invalid_query
@differs Triggers are refused
CREATE TRIGGER g ON t USING 'org.example.Trigger';
! invalid_query
@differs COMPACT STORAGE is refused
CREATE TABLE c (k int PRIMARY KEY, v int) WITH COMPACT STORAGE;
! invalid_query
@differs SASI is refused
CREATE CUSTOM INDEX ON t (v) USING 'org.apache.cassandra.index.sasi.SASIIndex';
! invalid_query
CREATE CUSTOM INDEX ON t (v) USING 'org.example.Index';
! config_error
@differs Custom types are refused
ALTER TABLE t ADD w 'org.apache.cassandra.db.marshal.BytesType';
! invalid_query
