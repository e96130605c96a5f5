package example.users;

import java.util.List;
import java.util.UUID;
import org.springframework.data.cassandra.repository.CassandraRepository;

public interface UserRepository extends CassandraRepository<User, UUID> {
  /** Served by the index on {@code age}, so it needs no ALLOW FILTERING. */
  List<User> findByAge(int age);
}
