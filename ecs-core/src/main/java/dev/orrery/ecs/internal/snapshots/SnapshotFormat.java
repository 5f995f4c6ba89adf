package dev.orrery.ecs.internal.snapshots;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** The sections of a snapshot in their order, as docs/snapshots.md gives them. */
public final class SnapshotFormat {
  /** The reader of each {@link WorldState}. */
  private static final List<Function<SnapshotInput, WorldState.Saved>> PARTS =
      List.of(
          ClockState::read,
          SystemsState::read,
          TablesState::read,
          KeysState::read,
          IndexesState::read,
          ResourcesState::read,
          EventsState::read,
          ChangeFiltersState::read,
          LayersState::read,
          TimersState::read);

  private SnapshotFormat() {}

  public static void write(WorldImage image, OutputStream stream) {
    SnapshotOutput out = new SnapshotOutput(stream);
    out.section("settings");
    out.word(image.seed());
    out.flag(image.strict());
    image.parts().forEach(part -> part.writeTo(out));
    out.section("extras");
    out.list(
        image.extras().entrySet(),
        extra -> {
          out.text(extra.getKey());
          out.count(extra.getValue().version());
          out.bytes(extra.getValue().bytes());
        });
    out.finish();
  }

  public static WorldImage read(InputStream stream, long maxMemoryBytes) throws IOException {
    SnapshotInput in = SnapshotInput.verify(stream, maxMemoryBytes);
    in.section("settings");
    long seed = in.word();
    boolean strict = in.flag();
    List<WorldState.Saved> parts = PARTS.stream().map(reader -> reader.apply(in)).toList();
    in.section("extras");
    SortedMap<String, WorldImage.Extra> extras = new TreeMap<>();
    for (int left = in.length(SnapshotInput.OBJECT_BYTES); left > 0; left--) {
      SnapshotInput.require(
          extras.put(in.text(), new WorldImage.Extra(in.count(), in.bytes())) == null,
          "a section is there twice");
    }
    in.finish();
    return new WorldImage(in.format, seed, strict, parts, extras);
  }
}
