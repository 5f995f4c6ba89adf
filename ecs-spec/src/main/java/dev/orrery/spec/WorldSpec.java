package dev.orrery.spec;

import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.WorldModule;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentException;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.model.WorldLimits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A world written as one JSON or YAML document. It is immutable, and can make many worlds. */
public final class WorldSpec {
  private final WorldDefinition definition;

  private WorldSpec(Supplier<@Nullable Object> document) {
    try {
      definition = new WorldDefinition(Node.root(document.get()), Map.of());
    } catch (DocumentException e) {
      throw WorldException.invalid(String.valueOf(e.getMessage())).within(steps(e.getPointer()));
    }
  }

  private static List<String> steps(@Nullable String pointer) {
    return Stream.of(Objects.requireNonNullElse(pointer, "").split("/", -1))
        .skip(1)
        .map(step -> step.replace("~1", "/").replace("~0", "~"))
        .toList();
  }

  /**
   * Reads a spec from JSON or YAML text.
   *
   * @throws WorldException if it is malformed; {@link WorldException#getPath} leads to the place
   */
  public static WorldSpec parse(String text) {
    return new WorldSpec(() -> Documents.read(text, Format.UNKNOWN, DocumentLimits.DEFAULT));
  }

  /**
   * Reads a spec from a JSON or YAML file.
   *
   * @throws WorldException if it is malformed
   * @throws UncheckedIOException if the file cannot be read
   */
  public static WorldSpec read(Path file) {
    try {
      byte[] bytes = Files.readAllBytes(file);
      return new WorldSpec(
          () -> Documents.read(bytes, Format.UNKNOWN, null, DocumentLimits.DEFAULT));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the world spec " + file, e);
    }
  }

  /**
   * Makes a new world at tick 0, in which the spec's rules are systems and observers.
   *
   * @param modules the Java modules that the spec may ask for by name, beside {@code motion}
   * @throws WorldException if the spec is wrong; {@link WorldException#getPath} leads to the place
   */
  public World load(WorldModule... modules) {
    WorldDefinition.Built built = definition.build(List.of(modules), WorldLimits.DEFAULT);
    if (built.failure() != null) {
      throw built.failure();
    }
    return built.simulation().world();
  }
}
