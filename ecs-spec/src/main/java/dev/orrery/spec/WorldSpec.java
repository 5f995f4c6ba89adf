package dev.orrery.spec;

import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.WorldModule;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentException;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.model.ResourceOverrides;
import dev.orrery.spec.internal.model.SpecFiles;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.model.WorldLimits;
import dev.orrery.spec.internal.study.RunSchedule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A world written as one JSON or YAML document. It is immutable, and can make many worlds. */
public final class WorldSpec {
  private final WorldDefinition definition;
  private final Map<String, String> resources;

  private WorldSpec(Node spec, Map<String, String> resources) {
    this.definition = new WorldDefinition(spec, resources);
    this.resources = resources;
  }

  private static Node tree(Supplier<@Nullable Object> document) {
    try {
      return Node.root(document.get());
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
    return new WorldSpec(
        tree(() -> Documents.read(text, Format.UNKNOWN, DocumentLimits.DEFAULT)), Map.of());
  }

  /**
   * Reads a spec from a JSON or YAML file, and the files that it names beside it.
   *
   * @throws WorldException if it is malformed
   * @throws UncheckedIOException if the file cannot be read
   */
  public static WorldSpec read(Path file) {
    try {
      byte[] bytes = Files.readAllBytes(file);
      Node spec = tree(() -> Documents.read(bytes, Format.UNKNOWN, null, DocumentLimits.DEFAULT));
      return new WorldSpec(
          SpecFiles.inline(spec, file.toAbsolutePath().resolveSibling("")), Map.of());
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

  /** This spec with another seed. */
  public WorldSpec withSeed(long seed) {
    Map<String, @Nullable Object> spec = new LinkedHashMap<>(definition.spec().map());
    spec.put("seed", seed);
    return new WorldSpec(Node.root(spec), resources);
  }

  /**
   * This spec with another first value for a resource. The value is checked when a world is made.
   *
   * @param path the resource's name, or a field of it such as {@code rates.infect}
   * @param value a number, a boolean, a string, a vector, or a list or map of those
   */
  public WorldSpec withResource(String path, Object value) {
    Map<String, String> more = new TreeMap<>(resources);
    more.put(path, ResourceOverrides.asText(value));
    return new WorldSpec(definition.spec(), more);
  }

  /**
   * Makes a world as {@link #load} does, runs it for so many ticks, and keeps its samples and
   * tables in memory.
   *
   * @throws dev.orrery.ecs.SystemFailedException if the world fails
   */
  public RunResult run(long ticks, WorldModule... modules) {
    return run(ticks, Node.root(null), modules);
  }

  /** Like {@link #run}, but it ends early once an expression is true after a tick. */
  public RunResult runUntil(String condition, long mostTicks, WorldModule... modules) {
    return run(mostTicks, Node.root(condition), modules);
  }

  private RunResult run(long ticks, Node until, WorldModule[] modules) {
    if (ticks < 0) {
      throw new IllegalArgumentException("Cannot run for " + ticks + " ticks. Give 0 or more.");
    }
    return new RunResult(
        RunSchedule.of(definition, ticks, Expression.parseIfPresent(until)),
        definition.build(List.of(modules), WorldLimits.DEFAULT));
  }
}
