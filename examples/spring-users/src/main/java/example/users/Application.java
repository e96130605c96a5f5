package example.users;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
public class Application {
  public static void main(String[] arguments) {
    SpringApplication.run(Application.class, arguments);
  }

  /** Spring Data creates the table and its index, but expects the keyspace to exist. */
  @Bean
  CqlSession session(CqlSessionBuilder builder, @Value("${spring.cassandra.keyspace-name}") String keyspace) {
    try (CqlSession setup = builder.withKeyspace((CqlIdentifier) null).build()) {
      setup.execute("CREATE KEYSPACE IF NOT EXISTS " + keyspace
          + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    }
    return builder.withKeyspace(keyspace).build();
  }
}
