package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.values.Codec;
import java.util.ArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Spawns from typed values. It remembers the bundles of the latest lists of classes. */
public final class TypedSpawns {
  private static final int REMEMBERED = 16;

  /** A list of classes, and their bundle while the schema is as it was. */
  private static final class Known {
    final Class<?>[] classes;
    final Codec[] codecs;
    final Bundle bundle;
    final long revision;

    Known(Object[] values, Bundle bundle, long revision) {
      this.classes = Arrays.stream(values).map(Object::getClass).toArray(Class<?>[]::new);
      this.codecs = new Codec[values.length];
      Arrays.setAll(codecs, i -> Binding.of(values[i].getClass()).codec());
      this.bundle = bundle;
      this.revision = revision;
    }

    boolean fits(@Nullable Object[] values) {
      boolean fits = values.length == classes.length;
      for (int i = 0; fits && i < values.length; i++) {
        Object value = values[i];
        fits = value != null && value.getClass() == classes[i];
      }
      return fits;
    }
  }

  private final ThreadGuard guard;
  private final Schema schema;
  private final ComponentHandles handles;
  private final Spawner spawner;
  private final @Nullable Known[] known = new Known[REMEMBERED];
  private int latest;
  private int oldest;

  public TypedSpawns(ThreadGuard guard, Schema schema, ComponentHandles handles, Spawner spawner) {
    this.guard = guard;
    this.schema = schema;
    this.handles = handles;
    this.spawner = spawner;
  }

  /** Spawns an entity, and returns its id. */
  public long spawn(Object[] values) {
    guard.checkCommands();
    Known list = find(values);
    Bundle bundle = list.bundle;
    for (int i = 0; guard.scope() != null && i < values.length; i++) {
      Definition definition = bundle.parts[i].definition();
      guard.checkWrite(definition.folded, definition.name);
    }
    for (int i = 0; i < values.length; i++) {
      list.codecs[i].write(bundle.arrays[i], bundle.size, values[i]);
    }
    return spawner.spawn(bundle);
  }

  private Known find(Object[] values) {
    for (int i = 0; i < REMEMBERED; i++) {
      int index = (latest + i) % REMEMBERED;
      Known list = known[index];
      if (list != null && list.revision == schema.revision() && list.fits(values)) {
        latest = index;
        return list;
      }
    }
    Bundle bundle = spawner.bundleFor(handles.check(Arrays.asList(values), new ArrayList<>()));
    Known list = new Known(values, bundle, schema.revision());
    known[oldest] = list;
    oldest = (oldest + 1) % REMEMBERED;
    return list;
  }
}
