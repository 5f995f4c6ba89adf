package dev.orrery.ecs.internal.running;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.Filter;
import dev.orrery.ecs.internal.storage.Matches;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.threads.SystemAccess;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.writes.ComponentHandle;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a query selects: the entities that match, and the components that callbacks get. */
public final class Selection {
  public final Matches matches;
  final List<ComponentHandle<?>> handles;

  /** For a parallel query, the components that its chunks may write; otherwise null. */
  final @Nullable Set<String> parallel;

  private final Storage storage;

  // Racy on purpose: whatever a thread finds here is true.
  private @Nullable LastLoops last;

  private record LastLoops(Class<?> callback, Loops.Shape shape, Loops loops) {}

  private Selection(
      Storage storage,
      Filter filter,
      List<ComponentHandle<?>> handles,
      @Nullable Set<String> parallel) {
    this.storage = storage;
    this.matches = new Matches(storage, filter);
    this.handles = handles;
    this.parallel = parallel;
  }

  /** The entities that have all these components. */
  public static Selection of(Storage storage, List<ComponentHandle<?>> handles) {
    for (ComponentHandle<?> handle : handles) {
      if (!handle.belongsTo(storage)) {
        throw WorldException.invalid(
            "Cannot query " + handle.name() + " by a handle of another world. Use world.store.");
      }
    }
    List<String> names = handles.stream().map(ComponentHandle::name).toList();
    return new Selection(storage, Filter.ALL.andWith(names), handles, null);
  }

  public Selection filtered(Filter filter) {
    return new Selection(storage, filter, handles, parallel);
  }

  /** This selection split over threads, whose chunks may write these components. */
  public Selection parallel(List<String> written) {
    return new Selection(storage, matches.filter, handles, SystemAccess.union(Set.of(), written));
  }

  Loops loopsFor(Class<?> callback, Loops.Shape shape) {
    LastLoops known = last;
    if (known == null || known.callback != callback || !shape.equals(known.shape)) {
      List<Binding> bindings = handles.stream().map(handle -> handle.binding).toList();
      known = new LastLoops(callback, shape, Loops.of(callback, shape, bindings));
      last = known;
    }
    return known.loops;
  }
}
