package dev.orrery.cli.internal;

import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.WorldModule;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Origin;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.WorldLimits;
import dev.orrery.spec.internal.study.SweepPlan;
import dev.orrery.spec.internal.study.WorldSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A sweep loaded from a file. Its {@code world} key holds a spec or a file name, and its {@code
 * from} key may name a snapshot to start from.
 */
final class SweepFile {
  private final SpecFile file;

  /** The file that holds the world spec, or null if {@code world} does not name a file. */
  private final @Nullable SpecFile worldFile;

  final WorldSource source;
  final SweepPlan plan;

  /** The checksum of the snapshot that the sweep starts from, or empty if it starts from a spec. */
  final String stateChecksum;

  SweepFile(SpecFile file, List<WorldModule> modules) {
    this.file = file;
    Map<String, @Nullable Object> keys = new LinkedHashMap<>(file.explaining(file.root::map));
    keys.putIfAbsent("name", "sweep");
    Node asked = Node.root(keys);
    file.explaining(() -> SweepPlan.nameOf(asked));
    Node world = asked.get("world");
    worldFile =
        world.value() instanceof String name ? new SpecFile(file.path.resolveSibling(name)) : null;
    SavedWorld state =
        asked.get("from").isPresent() ? file.explaining(() -> readState(asked.get("from"))) : null;
    source = new WorldSource(modules, WorldLimits.NONE, state);
    stateChecksum =
        state == null
            ? ""
            : file.explaining(
                () ->
                    state
                        .restore(state.definition(Map.of()), modules, WorldLimits.NONE)
                        .world()
                        .checksum());
    Node spec =
        state != null
            ? state.definition(Json.object("name", "sweep")).spec()
            : worldFile == null ? file.withFiles(world) : worldFile.withFiles(worldFile.root);
    try {
      plan = SweepPlan.of(asked, new Origin.Start(spec.map(), Map.of()), source);
    } catch (WorldException e) {
      throw new Refusal(
          line(
              e.getPath(),
              (owner, place) -> owner.line(place, "error", String.valueOf(e.getMessage()))));
    }
  }

  /** Returns whether a document is a sweep rather than a world spec. */
  static boolean isSweep(SpecFile file) {
    return file.root.value() instanceof Map<?, ?> keys
        && (keys.containsKey("world") || keys.containsKey("from"));
  }

  private SavedWorld readState(Node from) {
    if (from.map().containsKey("world")) {
      throw from.get("world")
          .refuse(
              "Only the service has worlds. Download a snapshot of it, and write from: {snapshot: FILE}.");
    }
    Node name = from.allowing("from", List.of("snapshot")).get("snapshot");
    try (InputStream in = Files.newInputStream(file.path.resolveSibling(name.text()))) {
      return name.at(() -> SavedWorld.of(Snapshot.read(in)));
    } catch (IOException e) {
      throw name.refuse(
          "Cannot read the file '"
              + name.text()
              + "'. Its path counts from the folder of the sweep.");
    }
  }

  List<String> warnings() {
    return plan.warnings().stream()
        .map(
            warning ->
                line(SpecFile.placeOf(warning), (owner, place) -> owner.warning(place, warning)))
        .toList();
  }

  private String line(List<String> place, BiFunction<SpecFile, List<String>, String> wording) {
    return worldFile != null && place.size() > 1 && place.get(0).equals("world")
        ? wording.apply(worldFile, place.subList(1, place.size()))
        : wording.apply(file, place);
  }
}
