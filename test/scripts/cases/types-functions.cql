## Arithmetic takes the wider type, and wraps around
CREATE TABLE t (k int PRIMARY KEY, n tinyint, i int, b bigint, f float, d decimal, v varint);
INSERT INTO t (k, n, i, b, f, d, v) VALUES (0, -128, 2147483647, 9223372036854775807, 2.5, 12.340, 123456789012345678901234567890);
SELECT n + n, -(n), n + 1, i * i, i / n, i % n, b + 1, i + f, b * f, v / b FROM t;
> n + n tinyint | -(n) tinyint | n + 1 int | i * i int | i / n int | i % n int | b + 1 bigint | i + f float | b * f double | v / b varint
> 0 | -128 | -127 | 1 | -16777215 | 127 | -9223372036854775808 | 2147483600 | 23058430092136940000 | 13385211885
SELECT cast(d + n AS text), cast(d * d AS text), cast(d / 3 AS text), cast(d % f AS text), cast(v / d AS text) FROM t;
> cast(d + n as text) text | cast(d * d as text) text | cast(d / 3 as text) text | cast(d % f as text) text | cast(v / d as text) text
> '-115.660' | '152.275600' | '4.11333333333333333333333333333333' | '2.340' | '10004602026932388889889349099.67585089141004862236628849270665'
SELECT i + (int) null, f / 0 FROM t;
> i + (int)NULL int | f / 0 float
> null | Infinity
SELECT i / 0 FROM t;
! function_failure
SELECT d % 0 FROM t;
! function_failure
SELECT i + 'a' FROM t;
! invalid_query
UPDATE t SET i = (1 + 2) * 3, n = 100 + 100, b = 2147483647 + 1, f = 1.5 + 1 WHERE k = 1;
SELECT i, n, b, f FROM t WHERE k = 1;
> i int | n tinyint | b bigint | f float
> 9 | -56 | 2147483648 | 2.5

## Math
CREATE TABLE t (k int PRIMARY KEY, i int, f double, d decimal, v varint);
INSERT INTO t (k, i, f, d, v) VALUES (0, 10, -2.5, 2.5, 100);
SELECT abs(f), round(f), round(d), round(-d), exp(i), log(i), log10(i), exp(v), log(v), log10(v) FROM t;
> system.abs(f) double | system.round(f) double | system.round(d) decimal | system.round(-d) decimal | system.exp(i) int | system.log(i) int | system.log10(i) int | system.exp(v) varint | system.log(v) varint | system.log10(v) varint
> 2.5 | -2 | 3 | -3 | 22026 | 2 | 1 | 26881171418161354484126255515800000000000000 | 4 | 2
SELECT cast(exp(d) AS text), cast(exp(-d) AS text), cast(log(d) AS text), cast(log10(d) AS text) FROM t;
> cast(system.exp(d) as text) text | cast(system.exp(-d) as text) text | cast(system.log(d) as text) text | cast(system.log10(d) as text) text
> '12.182493960703473438070175951168' | '0.082084998623898795169528674467160' | '0.91629073187415506518352721176801' | '0.39794000867203760957252221055101'
SELECT abs(null) FROM t;
! invalid_query

## Casts
CREATE TABLE t (k int PRIMARY KEY, b bigint, f float, o double, d decimal, u timeuuid, x text);
INSERT INTO t (k, b, f, o, d, u, x) VALUES (300, 5000000000, 0.1, 1e20, -7.9, 50554d6e-29bb-11e5-b345-feff819cdc9f, '1');
SELECT cast(k AS tinyint), cast(b AS int), cast(o AS int), cast(o AS bigint), cast(d AS varint), cast(f AS double), cast(f AS decimal) FROM t;
> cast(k as tinyint) tinyint | cast(b as int) int | cast(o as int) int | cast(o as bigint) bigint | cast(d as varint) varint | cast(f as double) double | cast(f as decimal) decimal
> 44 | 705032704 | 2147483647 | 9223372036854775807 | -7 | 0.10000000149011612 | 0.1
SELECT cast(f AS text), cast(o AS text), cast(u AS date), cast(u AS timestamp), cast(x AS text) FROM t;
> cast(f as text) text | cast(o as text) text | cast(u as date) date | cast(u as timestamp) timestamp | x text
> '0.1' | '1.0E20' | 2015-07-14 | 2015-07-14T00:00:18.805Z | '1'
SELECT cast(x AS int) FROM t;
! invalid_query
SELECT blob_as_text(int_as_blob(-k)) FROM t;
! invalid_query
SELECT blobAsInt(bigintAsBlob(b)) FROM t;
! invalid_query

## Time
CREATE TABLE t (k int PRIMARY KEY, w timestamp, d date, t time);
INSERT INTO t (k, w, d, t) VALUES (0, '2020-01-31 12:34:56.789Z', '2020-01-31', '12:34:56');
SELECT w + 1mo, w - 1y2d3h, d + 1mo1d, to_date(w), toTimestamp(d), to_unix_timestamp(w) FROM t;
> w + 1mo timestamp | w - 1y2d3h timestamp | d + 1mo1d date | system.to_date(w) date | system.totimestamp(d) timestamp | system.to_unix_timestamp(w) bigint
> 2020-02-29T12:34:56.789Z | 2019-01-29T09:34:56.789Z | 2020-03-01 | 2020-01-31 | 2020-01-31T00:00:00.000Z | 1580474096789
SELECT min_timeuuid(w), maxTimeuuid(w), to_timestamp(max_timeuuid(w)) FROM t;
> system.min_timeuuid(w) timeuuid | system.maxtimeuuid(w) timeuuid | system.to_timestamp(system.max_timeuuid(w)) timestamp
> 16a9bc50-4426-11ea-8080-808080808080 | 16a9e35f-4426-11ea-7f7f-7f7f7f7f7f7f | 2020-01-31T12:34:56.789Z
SELECT floor(w, 1h), floor(w, 5mo), floor(w, 1mo3d), floor(d, 7d, '2020-01-06'), floor(t, 15m) FROM t;
> system.floor(w, 1h) timestamp | system.floor(w, 5mo) timestamp | system.floor(w, 1mo3d) timestamp | system.floor(d, 7d, '2020-01-06') date | system.floor(t, 15m) time
> 2020-01-31T12:00:00.000Z | 2020-01-01T00:00:00.000Z | 2020-01-28T00:00:00.000Z | 2020-01-27 | 12:30:00.000000000
SELECT d + 1h FROM t;
! function_failure
SELECT w + 1us FROM t;
! function_failure
SELECT floor(w, -1h) FROM t;
! invalid_query
SELECT floor(w, 1h, '2021-01-01') FROM t;
! invalid_query

## Aggregates keep the type of their argument
CREATE TABLE t (k int PRIMARY KEY, n tinyint, b bigint, f float, d decimal, x text);
SELECT count(n), sum(n), avg(f), sum(d), min(x) FROM t;
> system.count(n) bigint | system.sum(n) tinyint | system.avg(f) float | system.sum(d) decimal | system.min(x) text
> 0 | 0 | 0 | 0 | null
INSERT INTO t (k, n, b, f, d, x) VALUES (0, 100, 9223372036854775807, 0.1, 1.5, 'b');
INSERT INTO t (k, n, b, f, d, x) VALUES (1, 100, 9223372036854775805, 0.2, 2.25, '');
INSERT INTO t (k, n, f, d) VALUES (2, -7, 0.3, 4);
SELECT count(b), sum(n), avg(n), sum(b), avg(b), sum(f), avg(f), sum(d), avg(d), min(x), max(x) FROM t;
> system.count(b) bigint | system.sum(n) tinyint | system.avg(n) tinyint | system.sum(b) bigint | system.avg(b) bigint | system.sum(f) float | system.avg(f) float | system.sum(d) decimal | system.avg(d) decimal | system.min(x) text | system.max(x) text
> 2 | -63 | 64 | -4 | 9223372036854775806 | 0.6 | 0.2 | 7.75 | 2.58 | '' | 'b'
SELECT sum(x) FROM t;
! invalid_query

## Collections and vectors
CREATE TABLE t (k int PRIMARY KEY, l list<int>, m map<int, text>, v vector<float, 3>);
INSERT INTO t (k, l, m, v) VALUES (0, [3, 1, 4], {2: 'a', 1: 'b'}, [1, 2, 3.5]);
INSERT INTO t (k) VALUES (1);
SELECT collection_count(m), collection_min(l), collection_max(l), collection_sum(l), collection_avg(l), map_keys(m), map_values(m) FROM t;
> system.collection_count(m) int | system.collection_min(l) int | system.collection_max(l) int | system.collection_sum(l) int | system.collection_avg(l) int | system.map_keys(m) set<int> | system.map_values(m) list<text>
> null | null | null | null | null | null | null
> 2 | 1 | 4 | 8 | 2 | {1, 2} | ['b', 'a']
SELECT similarity_cosine(v, [1, 0, 0]), similarity_euclidean([0.1, 0.2, 0.3], v), similarity_dot_product(v, v) FROM t;
> system.similarity_cosine(v, [1, 0, 0]) float | system.similarity_euclidean([0.1, 0.2, 0.3], v) float | system.similarity_dot_product(v, v) float
> null | null | null
> 0.6203859 | 0.06540222 | 9.125
SELECT similarity_cosine(v, [0, 0, 0]) FROM t;
! invalid_query
SELECT similarity_cosine(v, [1, 0]) FROM t;
! invalid_query
SELECT collection_sum(m) FROM t;
! invalid_query

## Masks
CREATE TABLE t (k int PRIMARY KEY, x text, t tuple<timestamp, uuid, inet, frozen<list<int>>>);
INSERT INTO t (k, x) VALUES (0, 'héllo wörld');
SELECT mask_inner(x, 2, 3), mask_outer(x, 2, null, '#'), mask_inner(x, 20, 20), mask_replace(x, 'a'), mask_null(k) FROM t;
> system.mask_inner(x, 2, 3) text | system.mask_outer(x, 2, NULL, '#') text | system.mask_inner(x, 20, 20) text | system.mask_replace(x, 'a') text | system.mask_null(k) int
> 'hé******rld' | '##llo wörld' | 'héllo wörld' | 'a' | null
SELECT mask_default(x), mask_default(t), mask_hash(x), mask_hash(k, 'MD5') FROM t;
> system.mask_default(x) text | system.mask_default(t) tuple<timestamp, uuid, inet, list<int>> | system.mask_hash(x) blob | system.mask_hash(k, 'MD5') blob
> '****' | (1970-01-01T00:00:00.000Z, 00000000-0000-0000-0000-000000000000, 0.0.0.0, []) | 0xa1003f7d04a4115711d0b48a2eaf1359ce565d2d2a6fd65098dfcffadeeef59f | 0xf1d3ff8443297732862df21dc4e57262
SELECT mask_inner(x, 1, 1, 'ab') FROM t;
! invalid_query
SELECT mask_inner(k, 1, 1) FROM t;
! invalid_query
SELECT mask_hash(x, 'none') FROM t;
! invalid_query
INSERT INTO t (k, x) VALUES (1, '😀ab');
SELECT mask_inner(x, 1, 1) FROM t WHERE k = 1;
> system.mask_inner(x, 1, 1) text
> '?**b'
