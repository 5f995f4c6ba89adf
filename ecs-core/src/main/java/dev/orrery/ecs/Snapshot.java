package dev.orrery.ecs;

import dev.orrery.ecs.internal.snapshots.ClockState;
import dev.orrery.ecs.internal.snapshots.SnapshotFormat;
import dev.orrery.ecs.internal.snapshots.SystemsState;
import dev.orrery.ecs.internal.snapshots.WorldImage;
import dev.orrery.ecs.internal.values.Names;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All the data that decides a world's future, as it was at one moment. {@link World#snapshot} takes
 * one, and {@link World.Builder#restore} makes any number of worlds from it. It holds no code:
 * systems and observers come from modules, or are added again.
 *
 * <p>A snapshot is immutable and shares nothing mutable with any world, so any thread may use it.
 */
public final class Snapshot {
  /** Bytes that a caller keeps with a snapshot. They mean nothing to the world. */
  public static final class Section {
    private final WorldImage.Extra extra;

    private Section(WorldImage.Extra extra) {
      this.extra = extra;
    }

    /** The version that the caller gave its bytes. */
    public int getVersion() {
      return extra.version();
    }

    /** A copy of the bytes. */
    public byte[] getBytes() {
      return extra.bytes().clone();
    }
  }

  final WorldImage image;

  Snapshot(WorldImage image) {
    this.image = image;
  }

  /** Reads a snapshot that needs no more than half of the JVM's greatest heap. */
  public static Snapshot read(InputStream in) {
    return read(in, Runtime.getRuntime().maxMemory() / 2);
  }

  /**
   * Reads a snapshot, which must be all that the stream holds. The stream is left open.
   *
   * @param maxMemoryBytes bounds an estimate of the heap that reading it and restoring it once take
   * @throws WorldException of the kind {@code INVALID} if it is truncated, altered or of a newer
   *     format, or {@code LIMIT} if it needs more memory
   * @throws UncheckedIOException if the stream fails
   */
  public static Snapshot read(InputStream in, long maxMemoryBytes) {
    try {
      return new Snapshot(SnapshotFormat.read(in, maxMemoryBytes));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the snapshot: " + e.getMessage(), e);
    }
  }

  /**
   * Writes it in blocks of 64 KiB. The stream is flushed, and left open.
   *
   * @throws UncheckedIOException if the stream fails
   */
  public void writeTo(OutputStream out) {
    SnapshotFormat.write(image, out);
  }

  /** The number of ticks that the world had run. */
  public long getTick() {
    return image.part(ClockState.Counters.class).tick();
  }

  /** The seed that a restored world has. */
  public long getSeed() {
    return image.seed();
  }

  /** Whether the world was {@linkplain World.Builder#strict strict}. */
  public boolean isStrict() {
    return image.strict();
  }

  /** The names of the world's modules in the order installed, with their versions. */
  public Map<String, Integer> getModules() {
    return image.part(SystemsState.Installed.class).modules();
  }

  /** The caller's section of this name, or null if there is none. */
  public @Nullable Section findSection(String name) {
    WorldImage.Extra extra = image.extras().get(name);
    return extra == null ? null : new Section(extra);
  }

  /** A snapshot like this one, whose worlds have another seed. It copies no entities. */
  public Snapshot withSeed(long seed) {
    return new Snapshot(image.withSeed(seed));
  }

  /**
   * A snapshot like this one that also keeps a copy of these bytes, in place of any under that
   * name. It copies no entities.
   *
   * @param name up to 64 ASCII letters, digits and {@code _}; letter case counts
   */
  public Snapshot withSection(String name, int version, byte[] bytes) {
    Names.checkName("section", name);
    return new Snapshot(image.withExtra(name, new WorldImage.Extra(version, bytes.clone())));
  }
}
