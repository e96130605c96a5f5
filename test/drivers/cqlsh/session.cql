DROP KEYSPACE IF EXISTS shell;
CREATE KEYSPACE shell WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
USE shell;
CREATE TYPE place (city text, zip int);
CREATE TABLE events (k int, c int, note text, tags set<text>, at frozen<place>, seen timestamp, PRIMARY KEY (k, c));
CREATE TABLE copied (k int, c int, note text, tags set<text>, at frozen<place>, seen timestamp, PRIMARY KEY (k, c));
DESCRIBE TABLE events;

BEGIN BATCH
  INSERT INTO events (k, c, note, tags, at, seen) VALUES (1, 1, '山, "东"', {'a', 'b'}, {city: 'Oslo', zip: 150}, '2026-01-02');
  UPDATE events SET note = 'filler' WHERE k IN (2, 3, 4, 5, 6) AND c IN (1, 2, 3, 4, 5);
APPLY BATCH;
INSERT INTO events (k, c) VALUES (1, 1) IF NOT EXISTS;

COPY events TO 'events.csv' WITH PAGESIZE = 4;
COPY copied FROM 'events.csv';
PAGING 4;
SELECT count(*) AS copied_rows FROM copied;
SELECT JSON * FROM copied WHERE k = 1;
TRACING ON;
SELECT c FROM copied WHERE k = 1;
