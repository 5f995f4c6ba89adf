package dev.orrery.ecs.internal.threads;

import dev.orrery.ecs.WorldException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rules for code that may run beside other code, and the writes that it has postponed. A
 * declared system has a scope, and so have the parts of a split.
 *
 * <p>The rules hold just the same when only one thread runs. That is why neither a result nor a
 * refusal depends on the number of threads.
 */
public final class ParallelScope {
  private static final int MAX_POSTPONED = 1 << 25;

  final ThreadGuard guard;

  /** That of the running system; null if it has declared none. */
  public final @Nullable SystemAccess access;

  /** In a split, the components that its parts write in place; otherwise null. */
  private final @Nullable Set<String> beingWritten;

  private @Nullable List<Runnable> postponed;

  private ParallelScope(
      ThreadGuard guard, @Nullable SystemAccess access, @Nullable Set<String> beingWritten) {
    this.guard = guard;
    this.access = access;
    this.beingWritten = beingWritten;
  }

  public static ParallelScope ofSystem(ThreadGuard guard, SystemAccess access) {
    return new ParallelScope(guard, access, null);
  }

  public static ParallelScope ofSplit(
      ThreadGuard guard, @Nullable ParallelScope outer, Set<String> written) {
    return outer == null
        ? new ParallelScope(guard, null, written)
        : new ParallelScope(
            guard, outer.access, outer.beingWritten != null ? outer.beingWritten : written);
  }

  public boolean isSplit() {
    return beingWritten != null;
  }

  /** Commands that wait beside a system that has none are those of a later system. */
  public boolean seesCommands() {
    return access == null || access.commands();
  }

  public boolean mayWrite(String folded) {
    return access == null || access.writes().contains(folded);
  }

  public void checkRead(String folded, String name) {
    if (access != null && !access.reads().contains(folded)) {
      throw undeclared(access, "read " + name, "reads(\"" + name + "\")");
    }

    if (beingWritten != null && beingWritten.contains(folded)) {
      throw new IllegalStateException(
          "Cannot read %s in a parallel query that writes it, as other threads are changing it. Use the callback's own value, or copy it to another component first."
              .formatted(name));
    }
  }

  /** An index cannot follow writes that nobody tracks. */
  public void checkSearch(String folded, String name) {
    checkRead(folded, name);
    if (access != null && access.writes().contains(folded)) {
      throw new IllegalStateException(
          "Cannot search the space of %s in the system '%s', which declares that it writes it. Search in another system, or declare no access."
              .formatted(name, access.system()));
    }
  }

  public void checkWrite(String folded, String name) {
    if (isSplit()) {
      throw refusal("write " + name + " in place");
    }
    if (access != null && !access.writes().contains(folded)) {
      throw undeclared(access, "write " + name, "writes(\"" + name + "\")");
    }
  }

  public void checkCommands() {
    if (isSplit()) {
      throw refusal("spawn");
    }
    if (access != null && !access.commands()) {
      throw undeclared(access, "spawn, despawn, add, remove or defer", "commands()");
    }
  }

  /** The refusal of what needs the world to itself. */
  IllegalStateException refusal(String operation) {
    return new IllegalStateException(
        isSplit() || access == null
            ? "Cannot %s in parallel work. Do it before or after, or in world.defer."
                .formatted(operation)
            : "Cannot %s in the system '%s', which may run beside others. Do it elsewhere, or declare no access."
                .formatted(operation, access.system()));
  }

  public IllegalStateException firstUse(Class<?> type) {
    return new IllegalStateException(
        "Cannot use the class %1$s for the first time %2$s. Call world.store(%1$s.class) beforehand%3$s."
            .formatted(
                type.getSimpleName(),
                access == null ? "in parallel work" : "in the system '" + access.system() + "'",
                access == null ? "" : ", or name it in reads or writes"));
  }

  private static IllegalStateException undeclared(
      SystemAccess access, String operation, String way) {
    return new IllegalStateException(
        "Cannot %s: the system '%s' has not declared that. Add .%s to it."
            .formatted(operation, access.system(), way));
  }

  public void postpone(Runnable write) {
    if (postponed == null) {
      postponed = new ArrayList<>();
    } else if (postponed.size() == MAX_POSTPONED) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          MAX_POSTPONED + " writes are waiting. Spread the work over several systems or ticks.");
    }
    postponed.add(write);
  }

  /** Makes the postponed writes. The thread must have left this scope. */
  public void replay() {
    if (postponed != null) {
      postponed.forEach(Runnable::run);
    }
  }
}
