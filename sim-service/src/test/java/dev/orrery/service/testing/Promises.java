package dev.orrery.service.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A listing under {@code checks/api} of what must work for good, one line for each item. */
public final class Promises {
  private Promises() {}

  /**
   * Asserts that the listing has just these lines. {@code -Dapi.update} adds, and never removes.
   */
  public static void assertKept(String name, Collection<String> present) throws IOException {
    Path file =
        Stream.iterate(Path.of("").toAbsolutePath(), Objects::nonNull, Path::getParent)
            .map(folder -> folder.resolve("checks/api"))
            .filter(Files::isDirectory)
            .findFirst()
            .orElseThrow()
            .resolve(name);
    List<String> listed = Files.readAllLines(file);
    assertThat(missing(listed, present))
        .as("promised in checks/api/%s, but gone or changed", name)
        .isEmpty();
    if (Boolean.getBoolean("api.update")) {
      Files.writeString(file, String.join("\n", new TreeSet<>(present)) + "\n");
    } else {
      assertThat(missing(present, listed))
          .as("not yet in checks/api/%s; -Dapi.update promises it for good", name)
          .isEmpty();
    }
  }

  private static Set<String> missing(Collection<String> wanted, Collection<String> from) {
    Set<String> missing = new TreeSet<>(wanted);
    from.forEach(missing::remove);
    return missing;
  }
}
