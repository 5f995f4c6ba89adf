package dev.orrery.service.internal.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import java.io.IOException;
import java.util.Collection;
import java.util.SortedMap;
import java.util.TreeMap;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/** The example world specs, which the build copies from {@code examples/} to the class path. */
public final class Examples {
  record Example(String name, String description, String yaml) {}

  private final SortedMap<String, Example> byName = new TreeMap<>();

  /** Loads all examples from the class path. */
  public Examples() throws IOException {
    for (Resource file :
        new PathMatchingResourcePatternResolver()
            .getResources("classpath*:dev/orrery/examples/*.yaml")) {
      String yaml = file.getContentAsString(UTF_8);
      Node spec = Node.root(Documents.read(yaml, Format.YAML, DocumentLimits.DEFAULT));
      byName.put(
          spec.get("name").name(),
          new Example(spec.get("name").name(), spec.get("description").text(), yaml));
    }
  }

  Collection<Example> all() {
    return byName.values();
  }

  /** The spec of the example of this name. */
  public String text(String name) {
    return get(name).yaml();
  }

  Example get(String name) {
    Example example = byName.get(name);
    if (example == null) {
      throw WorldException.unknown(WorldException.Kind.NOT_FOUND, "example", name, byName.keySet());
    }
    return example;
  }
}
