package dev.orrery.ecs.internal.access;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.snapshots.SystemsState;
import dev.orrery.ecs.internal.snapshots.WorldImage;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.SchemaChanges;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What a host must know of the differences between a world's code and the code that wrote its past.
 */
public final class Upgrades {
  private final List<Schema> schemas;
  private final SchemaChanges changes;
  private final Map<String, Integer> versions;
  private Map<String, Integer> restoredVersions;
  private boolean fromFormat1;

  /** For all schemas of one world, whose modules have these versions. */
  public Upgrades(List<Schema> schemas, Map<String, Integer> versions) {
    this.versions = versions;
    this.restoredVersions = versions;
    this.schemas = schemas;
    this.changes = schemas.get(0).changes;
  }

  /** Refuses migrations that contradict what the modules declare. */
  public void check() {
    changes.check(schemas);
  }

  /** Takes note of the snapshot that the world is restored from. */
  public void restoredFrom(WorldImage image) {
    restoredVersions = image.part(SystemsState.Installed.class).modules();
    fromFormat1 = image.format() == 1;
  }

  /** The versions of the world's modules. */
  public Map<String, Integer> versions() {
    return versions;
  }

  /** Those of the snapshot that it was restored from. */
  public Map<String, Integer> restoredVersions() {
    return restoredVersions;
  }

  /** The name and fields that stand for these now. */
  public List<String> currentPath(List<String> path) {
    return changes.currentPath(path);
  }

  /**
   * Does work whose writes by name were made under modules of these versions, and so are converted.
   */
  public <T> T asWrittenUnder(Map<String, Integer> older, Supplier<T> work) {
    changes.writtenUnder = older;
    try {
      return work.get();
    } finally {
      changes.writtenUnder = Map.of();
    }
  }

  /**
   * Whether a checksum that was taken after the world's snapshot, under these versions, can still
   * come out the same.
   */
  public boolean keepsChecksums(Map<String, Integer> older) {
    return !changes.altered
        && (changes.isEmpty() || older.equals(versions))
        && !(fromFormat1 && holdsWhatFormat1Lacked());
  }

  /** Release 1.0 left what was opaque then out of its checksums. */
  private boolean holdsWhatFormat1Lacked() {
    return schemas.stream()
        .flatMap(schema -> schema.definitions().stream())
        .anyMatch(
            definition ->
                definition.type.holdsOptionals()
                    || definition.type.holdsScalars()
                    || definition.bindings.stream()
                        .anyMatch(binding -> binding.traits.onceOpaque()));
  }

  /** The cause and the way out for an opaque component, as a sentence. */
  public String whyOpaque(String component) {
    return requireNonNull(schemas.get(0).find(component)).whyOpaque() + ".";
  }

  /** One sentence for each class that snapshots would refuse, with the cause and the way out. */
  public List<String> opaqueWarnings() {
    return schemas.stream()
        .flatMap(
            schema ->
                schema.definitions().stream()
                    .filter(definition -> definition.type.isOpaque())
                    .map(
                        definition ->
                            "The %s '%s' has no form as data, so snapshots refuse it and checksums leave it out: %s."
                                .formatted(schema.what, definition.name, definition.whyOpaque())))
        .toList();
  }
}
