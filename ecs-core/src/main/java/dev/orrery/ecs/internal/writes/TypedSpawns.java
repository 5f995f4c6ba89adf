package dev.orrery.ecs.internal.writes;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.threads.ParallelScope;
import dev.orrery.ecs.internal.threads.ThreadGuard;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.values.TupleCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spawns from typed values. It remembers the bundles of the latest lists of classes. */
public final class TypedSpawns {
  private static final int REMEMBERED = 16;

  /** After this many spawns with the same classes, generating code for them is likely to pay. */
  private static final int SPAWNS_BEFORE_GENERATING = 64;

  /** A list of classes, and their bundle while the schema has this revision. */
  private static final class Known {
    final Bundle bundle;
    final long revision;
    TupleCodec codec;
    int spawns;

    Known(TupleCodec codec, Bundle bundle, long revision) {
      this.codec = codec;
      this.bundle = bundle;
      this.revision = revision;
    }
  }

  private final ThreadGuard guard;
  private final Schema schema;
  private final ComponentHandles handles;
  private final Spawner spawner;
  private final @Nullable Known[] known = new Known[REMEMBERED];
  private int latest;
  private int oldest;

  TypedSpawns(ThreadGuard guard, Schema schema, ComponentHandles handles, Spawner spawner) {
    this.guard = guard;
    this.schema = schema;
    this.handles = handles;
    this.spawner = spawner;
  }

  /** Spawns an entity, and returns its id. */
  long spawn(Object[] values) {
    ParallelScope scope = guard.checkCommands();
    Known list = known[latest];
    if (!fits(list, values)) {
      list = find(values);
    }
    Bundle bundle = requireNonNull(list).bundle;
    if (scope != null) {
      checkDeclared(scope, bundle);
    }
    Destination destination = spawner.begin(bundle);
    list.codec.write(values, destination.arrays, destination.row);
    if (list.spawns < SPAWNS_BEFORE_GENERATING && ++list.spawns == SPAWNS_BEFORE_GENERATING) {
      list.codec = list.codec.generated();
    }
    return spawner.finish(bundle, destination);
  }

  private boolean fits(@Nullable Known list, Object[] values) {
    return list != null && list.revision == schema.revision() && list.codec.fits(values);
  }

  private static void checkDeclared(ParallelScope scope, Bundle bundle) {
    for (Bundle.Part part : bundle.parts) {
      scope.checkWrite(part.definition().folded, part.definition().name);
    }
  }

  private Known find(Object[] values) {
    for (int i = 0; i < REMEMBERED; i++) {
      if (fits(known[i], values)) {
        latest = i;
        return requireNonNull(known[i]);
      }
    }
    Bundle bundle = spawner.bundleFor(handles.check(Arrays.asList(values), new ArrayList<>()));
    List<Binding> bindings =
        Arrays.stream(values).map(value -> handles.of(value.getClass()).binding).toList();
    Known list = new Known(new TupleCodec(values, bindings), bundle, schema.revision());
    known[oldest] = list;
    latest = oldest;
    oldest = (oldest + 1) % REMEMBERED;
    return list;
  }
}
