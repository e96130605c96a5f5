package example.users;

import java.util.UUID;
import org.springframework.data.annotation.Id;
import org.springframework.data.cassandra.core.mapping.Indexed;
import org.springframework.data.cassandra.core.mapping.Table;

@Table("users")
public record User(@Id UUID id, String name, @Indexed int age) {}
