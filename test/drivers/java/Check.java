import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DefaultProtocolVersion;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.schema.ClusteringOrder;
import com.datastax.oss.driver.api.core.type.DataTypes;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;

/** Exercises the stock Java driver, with its default settings. Usage: Check.java PORT */
public class Check {
  public static void main(String[] arguments) {
    var address = new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0]));
    try (var session = CqlSession.builder().addContactPoint(address).withLocalDatacenter("datacenter1").build()) {
      expect(DefaultProtocolVersion.V5, session.getContext().getProtocolVersion());
      checkMetadata(session);
      checkStatements(session);
    }
  }

  private static void checkMetadata(CqlSession session) {
    session.execute("DROP KEYSPACE IF EXISTS java");
    session.execute("CREATE KEYSPACE java WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    session.execute("CREATE TYPE java.place (city text, zip int)");
    session.execute("CREATE TABLE java.events (k text, c int, tags set<text>, at frozen<place>, PRIMARY KEY (k, c))"
        + " WITH CLUSTERING ORDER BY (c DESC)");
    session.execute("CREATE INDEX by_tag ON java.events (tags)");

    var table = session.getMetadata().getKeyspace("java").orElseThrow().getTable("events").orElseThrow();
    expect("k", table.getPartitionKey().get(0).getName().asInternal());
    expect(List.of(ClusteringOrder.DESC), List.copyOf(table.getClusteringColumns().values()));
    expect(DataTypes.setOf(DataTypes.TEXT), table.getColumn("tags").orElseThrow().getType());
    expect("values(tags)", table.getIndex("by_tag").orElseThrow().getTarget());
    expect(true, session.getMetadata().getTokenMap().isPresent());
  }

  private static void checkStatements(CqlSession session) {
    var place = session.getMetadata().getKeyspace("java").orElseThrow().getUserDefinedType("place").orElseThrow();
    var insert = session.prepare("INSERT INTO java.events (k, c, tags, at) VALUES (?, ?, ?, ?)");
    for (int c = 0; c < 25; c++) session.execute(insert.bind("key", c, Set.of("tag"), place.newValue("Oslo", c)));

    var select = session.prepare("SELECT * FROM java.events WHERE k = :k");
    var rows = session.execute(select.bind().setString("k", "key").setPageSize(10));
    expect(10, rows.getAvailableWithoutFetching());
    int next = 24;
    for (var row : rows) expect(next--, row.getUdtValue("at").getInt("zip"));
    expect(-1, next);

    for (var type : List.of(BatchType.LOGGED, BatchType.UNLOGGED)) {
      var simple = SimpleStatement.newInstance("INSERT INTO java.events (k, c) VALUES (?, 1)", type + " too");
      session.execute(BatchStatement.newInstance(type, insert.bind(type.toString(), 1), simple));
    }
    expect(29L, session.execute("SELECT count(*) FROM java.events").one().getLong(0));

    var claim = session.prepare("INSERT INTO java.events (k, c, tags) VALUES ('claim', 0, ?) IF NOT EXISTS");
    expect(true, session.execute(claim.bind(Set.of("first"))).wasApplied());
    var refused = session.execute(claim.bind(Set.of("second")));
    expect(false, refused.wasApplied());
    expect(Set.of("first"), refused.one().getSet("tags", String.class));

    session.execute("ALTER TABLE java.events ADD note text");
    expect(true, session.execute(select.bind("claim")).one().isNull("note"));
  }

  private static void expect(Object expected, Object actual) {
    if (!expected.equals(actual)) throw new AssertionError("Expected " + expected + ", got " + actual);
  }
}
