## Timestamps in every form
CREATE TABLE t (k int, c int, v timestamp, PRIMARY KEY (k, c));
INSERT INTO t (k, c, v) VALUES (0, 0, '2011-02-03 04:05Z');
INSERT INTO t (k, c, v) VALUES (0, 1, '2011-2-3T4:5:6.789999+0130');
INSERT INTO t (k, c, v) VALUES (0, 2, '2011-02-03-08:00');
INSERT INTO t (k, c, v) VALUES (0, 3, '2011-07-03 04:05 PST');
INSERT INTO t (k, c, v) VALUES (0, 4, '2011-10-30 02:30 Europe/Paris');
INSERT INTO t (k, c, v) VALUES (0, 5, '2011-03-27 02:30 Europe/Paris');
INSERT INTO t (k, c, v) VALUES (0, 6, '2011-02-30 24:00 GMT+01:00');
INSERT INTO t (k, c, v) VALUES (0, 7, -1);
INSERT INTO t (k, c, v) VALUES (0, 8, '2011-02-03');
SELECT c, v, cast(v AS text) FROM t WHERE k = 0;
> c int | v timestamp | cast(v as text) text
> 0 | 2011-02-03T04:05:00.000Z | '2011-02-03T04:05:00.000Z'
> 1 | 2011-02-03T02:35:06.789Z | '2011-02-03T02:35:06.789Z'
> 2 | 2011-02-03T08:00:00.000Z | '2011-02-03T08:00:00.000Z'
> 3 | 2011-07-03T11:05:00.000Z | '2011-07-03T11:05:00.000Z'
> 4 | 2011-10-30T00:30:00.000Z | '2011-10-30T00:30:00.000Z'
> 5 | 2011-03-27T01:30:00.000Z | '2011-03-27T01:30:00.000Z'
> 6 | 2011-02-28T23:00:00.000Z | '2011-02-28T23:00:00.000Z'
> 7 | 1969-12-31T23:59:59.999Z | '1969-12-31T23:59:59.999Z'
> 8 | 2011-02-03T00:00:00.000Z | '2011-02-03T00:00:00.000Z'
INSERT INTO t (k, c, v) VALUES (0, 9, '2011-02-32');
! invalid_query
INSERT INTO t (k, c, v) VALUES (0, 9, '2011-02-03 04');
! invalid_query
INSERT INTO t (k, c, v) VALUES (0, 9, '2011-02-03 04:05 Mars/Base');
! invalid_query
INSERT INTO t (k, c, v) VALUES (0, 9, 1.5);
! invalid_query

## Dates, times, durations and addresses
CREATE TABLE t (k int PRIMARY KEY, d date, t time, u duration, i inet);
INSERT INTO t (k, d, t, u, i) VALUES (0, '2012-02-29', '1:2:3.5', 1y2mo3w4d5h6m7s8ms9us10ns, '::ffff:1.2.3.4');
INSERT INTO t (k, d, t, u, i) VALUES (1, 2147483648, 86399999999999, -P1Y2M3DT4H5M6S, 'FE80::a');
INSERT INTO t (k, d, t, u, i) VALUES (2, '-5877641-06-23', '00:00:00', P0001-02-03T04:05:06, '127.1');
SELECT JSON * FROM t WHERE k IN (0, 1, 2);
> [json] text
> '{"k": 0, "d": "2012-02-29", "i": "1.2.3.4", "t": "01:02:03.500000000", "u": "1y2mo25d5h6m7s8ms9us10ns"}'
> '{"k": 1, "d": "1970-01-01", "i": "fe80:0:0:0:0:0:0:a", "t": "23:59:59.999999999", "u": "-1y2mo3d4h5m6s"}'
> '{"k": 2, "d": "-5877641-06-23", "i": "127.0.0.1", "t": "00:00:00.000000000", "u": "1y2mo3d4h5m6s"}'
UPDATE t SET d = '2011-02-29' WHERE k = 0;
! invalid_query
UPDATE t SET d = '-5877641-06-22' WHERE k = 0;
! invalid_query
UPDATE t SET t = '24:00:00' WHERE k = 0;
! invalid_query
UPDATE t SET u = 1h1d WHERE k = 0;
! invalid_query
UPDATE t SET u = 2147483648d WHERE k = 0;
! invalid_query
UPDATE t SET i = '1::2::3' WHERE k = 0;
! invalid_query

## A constant must suit its column
CREATE TABLE t (k int PRIMARY KEY, a ascii, b blob, f float, n tinyint, u timeuuid, x text);
UPDATE t SET a = 'é' WHERE k = 0;
! invalid_query
UPDATE t SET b = 0xa WHERE k = 0;
! invalid_query
UPDATE t SET b = 'ab' WHERE k = 0;
! invalid_query
UPDATE t SET n = 128 WHERE k = 0;
! invalid_query
UPDATE t SET n = 1.0 WHERE k = 0;
! invalid_query
UPDATE t SET x = 1 WHERE k = 0;
! invalid_query
UPDATE t SET u = 00000000-0000-4000-8000-000000000000 WHERE k = 0;
! invalid_query
UPDATE t SET u = uuid() WHERE k = 0;
! invalid_query
UPDATE t SET n = (int) 1 WHERE k = 0;
! invalid_query
UPDATE t SET f = 1.00000005960464477539062501, n = -128, x = (ascii) 'a' WHERE k = 0;
SELECT float_as_blob(f), n, x FROM t;
> system.float_as_blob(f) blob | n tinyint | x text
> 0x3f800001 | -128 | 'a'

## Collections, tuples, user types and vectors
CREATE TYPE p (x int, "Y" text);
CREATE TABLE t (k int PRIMARY KEY, s frozen<set<decimal>>, m frozen<map<int, text>>, t tuple<int, text>, p p, v vector<text, 2>);
INSERT INTO t (k, s, m, t, p, v) VALUES (0, {10, 9.50, -1}, {}, (null, 'a'), {"Y": 'b'}, ['a', '']);
INSERT INTO t (k, m, t) VALUES (1, {2: 'b', 1: 'a'}, '1:a\:b');
SELECT JSON * FROM t WHERE k IN (0, 1);
> [json] text
> '{"k": 0, "m": {}, "p": {"x": null, "\\"Y\\"": "b"}, "s": [-1, 9.50, 10], "t": [null, "a"], "v": ["a", ""]}'
> '{"k": 1, "m": {"1": "a", "2": "b"}, "p": null, "s": null, "t": [1, "a:b"], "v": null}'
UPDATE t SET s = {null} WHERE k = 0;
! invalid_query
UPDATE t SET s = [1] WHERE k = 0;
! invalid_query
UPDATE t SET t = (1, 'a', 2) WHERE k = 0;
! invalid_query
UPDATE t SET t = '1:a:2' WHERE k = 0;
! invalid_query
UPDATE t SET p = {y: 'b'} WHERE k = 0;
! invalid_query
UPDATE t SET v = ['a'] WHERE k = 0;
! invalid_query

## Keys keep their order and their bytes
CREATE TABLE t (k int, d decimal, u frozen<tuple<text, double>>, s set<decimal>, PRIMARY KEY (k, d, u)) WITH CLUSTERING ORDER BY (d DESC, u ASC);
INSERT INTO t (k, d, u, s) VALUES (0, 1.50, ('a', NaN), {100, 0.10, -2E+3});
INSERT INTO t (k, d, u) VALUES (0, 1.50, ('a', null));
INSERT INTO t (k, d, u) VALUES (0, 1.50, ('', -0.5));
INSERT INTO t (k, d, u) VALUES (0, 1E+3, (null, 1));
INSERT INTO t (k, d, u) VALUES (0, -0.000, ('ab', 1));
SELECT cast(d AS text), u, to_json(s) AS s FROM t WHERE k = 0;
> cast(d as text) text | u tuple<text, double> | s text
> '1E+3' | (null, 1) | 'null'
> '1.50' | ('', -0.5) | 'null'
> '1.50' | ('a', null) | 'null'
> '1.50' | ('a', NaN) | '[-2E+3, 0.10, 100]'
> '0.000' | ('ab', 1) | 'null'
SELECT count(*) FROM t WHERE k = 0 AND d = 1.5;
> count bigint
> 3

## JSON in and out
CREATE TYPE p (x int, "Y" text);
CREATE TABLE t (k int PRIMARY KEY, "Big" bigint, b blob, f double, m map<frozen<list<int>>, boolean>, p frozen<p>, w timestamp);
INSERT INTO t JSON '{"K": "0", "\"Big\"": 9223372036854775807, "b": "0xCAFE", "f": 1e7, "m": {"[2,1]": "true"}, "p": {"X": 1, "\"Y\"": "a\n\u0001"}, "w": 1700000000000}';
INSERT INTO t (k, f, m) VALUES (1, from_json('"NaN"'), fromJson('null'));
SELECT JSON * FROM t WHERE k IN (0, 1);
> [json] text
> '{"k": 0, "\\"Big\\"": 9223372036854775807, "b": "0xcafe", "f": 1.0E7, "m": {"[2, 1]": true}, "p": {"x": 1, "\\"Y\\"": "a\\n\\u0001"}, "w": "2023-11-14 22:13:20.000Z"}'
> '{"k": 1, "\\"Big\\"": null, "b": null, "f": null, "m": null, "p": null, "w": null}'
INSERT INTO t JSON '{"k": 2, "Big": 1}';
! invalid_query
INSERT INTO t JSON '{"k": 2.5}';
! invalid_query
INSERT INTO t JSON '[2]';
! invalid_query
INSERT INTO t (k, b) VALUES (2, from_json('"cafe"'));
! function_failure
SELECT from_json('1') FROM t;
! invalid_query
