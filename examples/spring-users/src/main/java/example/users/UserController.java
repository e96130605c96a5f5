package example.users;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/users")
class UserController {
  record Details(String name, int age) {}

  private final UserRepository users;

  UserController(UserRepository users) {
    this.users = users;
  }

  @GetMapping
  List<User> list(@RequestParam Optional<Integer> age) {
    return age.map(users::findByAge).orElseGet(users::findAll);
  }

  @GetMapping("/{id}")
  User find(@PathVariable UUID id) {
    return users.findById(id).orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  User create(@RequestBody Details details) {
    return users.insert(new User(UUID.randomUUID(), details.name(), details.age()));
  }

  @PutMapping("/{id}")
  User edit(@PathVariable UUID id, @RequestBody Details details) {
    return users.save(new User(find(id).id(), details.name(), details.age()));
  }

  @DeleteMapping("/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void delete(@PathVariable UUID id) {
    users.deleteById(id);
  }
}
