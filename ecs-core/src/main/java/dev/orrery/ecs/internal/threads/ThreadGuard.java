package dev.orrery.ecs.internal.threads;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells whether a world is in use, by which threads, and what each may do just now. */
public final class ThreadGuard {
  private static final VarHandle OWNER = findOwner();
  private static final Object NOBODY = new Object();

  static {
    // The JIT compiler inlines no method that returns a class which is not loaded.
    var unused = ParallelScope.class;
  }

  /** Claimed atomically, and read plainly so that a loop of reads checks it only once. */
  private @Nullable Thread owner;

  private @Nullable ParallelScope ownersScope;
  private int depth;

  /** While this is not null, writes are refused with it as the reason. */
  private @Nullable String noWrites;

  /** Whether work is running that must leave no trace, not even a listener. */
  private boolean traceless;

  /**
   * The one thread that may write just now; null unless a host has {@link #confine confined} it.
   */
  private @Nullable Object writer;

  private static VarHandle findOwner() {
    try {
      return MethodHandles.lookup().findVarHandle(ThreadGuard.class, "owner", Thread.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("owner", e);
    }
  }

  /** The scope that this thread is in; null if it has the world to itself. */
  @SuppressWarnings("ReferenceEquality")
  public @Nullable ParallelScope scope() {
    Thread current = owner;
    if (current == null) {
      return null;
    }
    return current == Thread.currentThread() ? ownersScope : helpersScope(current);
  }

  private ParallelScope helpersScope(Thread current) {
    ParallelScope scope =
        Thread.currentThread() instanceof WorkerPool.Worker helper ? helper.scope : null;
    if (scope == null || scope.guard != this) {
      throw busy(current);
    }
    return scope;
  }

  /** Puts the owner or a helper into a scope, and returns the one that it was in. */
  public @Nullable ParallelScope switchTo(@Nullable ParallelScope scope) {
    ParallelScope before;
    if (Thread.currentThread().equals(owner)) {
      before = ownersScope;
      ownersScope = scope;
    } else {
      WorkerPool.Worker helper = (WorkerPool.Worker) Thread.currentThread();
      before = helper.scope;
      helper.scope = scope;
    }
    return before;
  }

  public void checkThread() {
    scope();
  }

  public void checkRead(String folded, String name) {
    ParallelScope scope = scope();
    if (scope != null) {
      scope.checkRead(folded, name);
    }
  }

  /** The scope of a thread that is about to write. */
  public @Nullable ParallelScope writersScope() {
    ParallelScope scope = scope();
    if (noWrites != null) {
      throw new IllegalStateException("Cannot write to the world now: " + noWrites);
    }
    if (scope == null) {
      checkNotConfined();
    }
    return scope;
  }

  /** Whether this thread may change what the world knows, as the first use of a class does. */
  public boolean mayDeclare() {
    return scope() == null && !isConfined();
  }

  private boolean isConfined() {
    return writer != null && writer != Thread.currentThread();
  }

  public void checkNotConfined() {
    if (isConfined()) {
      throw new IllegalStateException(
          "Cannot change the world from here: a service runs it, and journals every write. Write"
              + " through its WorldHandle, and use the World only inside read or a system.");
    }
  }

  /** From now on, refuses all writes that are not made within {@link #asHost}. */
  public void confine() {
    writer = NOBODY;
  }

  /** Does work that may write to a confined world. The host lets one thread at a time do so. */
  public void asHost(Runnable work) {
    writer = Thread.currentThread();
    try {
      work.run();
    } finally {
      writer = NOBODY;
    }
  }

  /** Does work whose writes are refused with this reason. */
  public void refusingWrites(String reason, Runnable work) {
    String outer = noWrites;
    noWrites = reason;
    try {
      work.run();
    } finally {
      noWrites = outer;
    }
  }

  /** Does work that may neither write nor add a listener. */
  public <T extends @Nullable Object> T leavingNoTrace(Supplier<T> work) {
    String outerReason = noWrites;
    boolean outerTraceless = traceless;
    noWrites = "this is a read. Write after it, or through the Writes of readThenWrite.";
    traceless = true;
    try {
      return work.get();
    } finally {
      noWrites = outerReason;
      traceless = outerTraceless;
    }
  }

  /** The scope in which this thread must postpone its writes; null if it need not. */
  public @Nullable ParallelScope postponing() {
    ParallelScope scope = writersScope();
    return scope != null && scope.isSplit() ? scope : null;
  }

  public void checkWrite(String folded, String name) {
    ParallelScope scope = writersScope();
    if (scope != null) {
      scope.checkWrite(folded, name);
    }
  }

  /** Refuses a thread that may not spawn, despawn, add or remove, and returns its scope. */
  public @Nullable ParallelScope checkCommands() {
    ParallelScope scope = writersScope();
    if (scope != null) {
      scope.checkCommands();
    }
    return scope;
  }

  /** Refuses what needs the world to itself, and does not write. */
  public void checkAlone(String operation) {
    ParallelScope scope = scope();
    if (scope != null) {
      throw scope.refusal(operation);
    }
  }

  public void checkMayListen(String operation) {
    if (traceless) {
      checkWritable(operation);
    } else {
      checkAlone(operation);
      checkNotConfined();
    }
  }

  /** Refuses a write that needs the world to itself. */
  public void checkWritable(String operation) {
    ParallelScope scope = writersScope();
    if (scope != null) {
      throw scope.refusal(operation);
    }
  }

  /** Refuses what may only be done between ticks, from outside any callback. */
  public void checkIdle(String operation) {
    writersScope();
    if (depth > 0) {
      throw new IllegalStateException(
          "Cannot %s inside a system, observer, query or atomic write. Do it between ticks."
              .formatted(operation));
    }
  }

  /** Claims the world for this thread while user code runs. */
  public void enter() {
    Thread current = Thread.currentThread();
    if (!current.equals(owner)) {
      Thread other = (Thread) OWNER.compareAndExchange(this, (Thread) null, current);
      if (other != null) {
        throw busy(other);
      }
    }
    depth++;
  }

  public void leave() {
    if (--depth == 0) {
      OWNER.setRelease(this, (Thread) null);
    }
  }

  private static IllegalStateException busy(Thread owner) {
    return new IllegalStateException(
        "Cannot use the world from thread '%s': thread '%s' is using it. Use one thread at a time."
            .formatted(Thread.currentThread().getName(), owner.getName()));
  }
}
