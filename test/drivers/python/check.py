"""Exercises the stock Python driver, with its default settings. Usage: check.py PORT"""

import sys

from cassandra.cluster import Cluster
from cassandra.metadata import Murmur3Token
from cassandra.query import BatchStatement, BatchType

with Cluster(port=int(sys.argv[1])) as cluster:
    session = cluster.connect()
    assert cluster.protocol_version == 5, cluster.protocol_version
    session.execute("DROP KEYSPACE IF EXISTS python")
    session.execute("CREATE KEYSPACE python WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}")
    session.set_keyspace("python")
    session.execute("CREATE TYPE place (city text, zip int)")
    session.execute(
        "CREATE TABLE events (k text, c int, tags set<text>, at frozen<place>, PRIMARY KEY (k, c))"
        " WITH CLUSTERING ORDER BY (c DESC)"
    )
    session.execute("CREATE INDEX by_tag ON events (tags)")
    session.execute(
        "CREATE MATERIALIZED VIEW by_c AS SELECT * FROM events WHERE k IS NOT NULL AND c IS NOT NULL PRIMARY KEY (c, k)"
    )

    keyspace = cluster.metadata.keyspaces["python"]
    table = keyspace.tables["events"]
    assert [column.name for column in table.primary_key] == ["k", "c"]
    assert table.clustering_key[0].is_reversed
    assert table.columns["at"].cql_type == "frozen<place>"
    assert keyspace.user_types["place"].field_names == ["city", "zip"]
    assert list(table.indexes) == ["by_tag"] and list(table.views) == ["by_c"]
    assert "CREATE TABLE python.events" in keyspace.export_as_string()

    insert = session.prepare("INSERT INTO events (k, c, tags, at) VALUES (?, ?, ?, ?)")
    assert insert.routing_key_indexes == [0]
    for c in range(25):
        session.execute(insert, ("山", c, {"even" if c % 2 == 0 else "odd"}, ("Oslo", c)))

    select = session.prepare("SELECT * FROM events WHERE k = :k")
    select.fetch_size = 10
    result = session.execute(select, {"k": "山"})
    assert len(result.current_rows) == 10 and result.has_more_pages
    assert [(row.c, row.at.zip) for row in result] == [(c, c) for c in reversed(range(25))]
    token = session.execute("SELECT token(k) FROM events LIMIT 1").one()[0]
    assert token == Murmur3Token.from_key("山".encode()).value

    for batch_type, key in ((BatchType.LOGGED, "logged"), (BatchType.UNLOGGED, "unlogged")):
        batch = BatchStatement(batch_type)
        batch.add(insert, (key, 1, None, None))
        batch.add("INSERT INTO events (k, c) VALUES (%s, %s)", (key + " too", 1))
        session.execute(batch)
    assert session.execute("SELECT count(*) FROM events").one().count == 29

    claim = session.prepare("INSERT INTO events (k, c, tags) VALUES ('claim', 0, ?) IF NOT EXISTS")
    assert session.execute(claim, [{"first"}]).was_applied
    refused = session.execute(claim, [{"second"}])
    assert not refused.was_applied and refused.one().tags == {"first"}

    session.execute("ALTER TABLE events ADD note text")
    assert session.execute(select, {"k": "claim"}).one().note is None
    assert session.execute("SELECT * FROM events LIMIT 1", trace=True).get_query_trace().duration is not None
