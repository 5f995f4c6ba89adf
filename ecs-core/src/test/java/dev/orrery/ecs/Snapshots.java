package dev.orrery.ecs;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;

/** What tests of snapshots share. */
public final class Snapshots {
  private Snapshots() {}

  public static byte[] bytesOf(Snapshot snapshot) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    snapshot.writeTo(out);
    return out.toByteArray();
  }

  public static Snapshot read(byte[] bytes) {
    return Snapshot.read(new ByteArrayInputStream(bytes));
  }

  /** A snapshot of the world that has been written and read. */
  public static Snapshot saved(World world) {
    return read(bytesOf(world.snapshot()));
  }

  public static WorldModule module(String name, int version, Consumer<Installation> setUp) {
    return new WorldModule() {
      @Override
      public String getName() {
        return name;
      }

      @Override
      public int getVersion() {
        return version;
      }

      @Override
      public void install(Installation installation) {
        setUp.accept(installation);
      }
    };
  }
}
