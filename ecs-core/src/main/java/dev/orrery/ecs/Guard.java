package dev.orrery.ecs;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** Tells whether a world is in use, by which threads, and what each may do just now. */
final class Guard {
  private static final VarHandle OWNER = findOwner();

  static {
    // The JIT compiler inlines no method that returns a class which is not loaded.
    var unused = Lane.class;
  }

  /** Claimed atomically, and read plainly so that a loop of reads checks it only once. */
  private @Nullable Thread owner;

  private @Nullable Lane ownersLane;
  private int depth;

  /** While this is not null, writes are refused with it as the reason. */
  @Nullable String noWrites;

  /** Whether work is running that must leave no trace, not even a listener. */
  boolean traceless;

  private static VarHandle findOwner() {
    try {
      return MethodHandles.lookup().findVarHandle(Guard.class, "owner", Thread.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("owner", e);
    }
  }

  /** The lane that this thread is in; null if it has the world to itself. */
  @SuppressWarnings("ReferenceEquality")
  @Nullable Lane lane() {
    Thread current = owner;
    if (current == null) {
      return null;
    }
    return current == Thread.currentThread() ? ownersLane : helpersLane(current);
  }

  private Lane helpersLane(Thread current) {
    Lane lane = Thread.currentThread() instanceof Crew.Worker helper ? helper.lane : null;
    if (lane == null || lane.guard != this) {
      throw busy(current);
    }
    return lane;
  }

  /** Puts the owner or a helper into a lane, and returns the one that it was in. */
  @Nullable Lane switchTo(@Nullable Lane lane) {
    Lane before;
    if (Thread.currentThread().equals(owner)) {
      before = ownersLane;
      ownersLane = lane;
    } else {
      Crew.Worker helper = (Crew.Worker) Thread.currentThread();
      before = helper.lane;
      helper.lane = lane;
    }
    return before;
  }

  void checkThread() {
    lane();
  }

  void checkRead(String folded, String name) {
    Lane lane = lane();
    if (lane != null) {
      lane.checkRead(folded, name);
    }
  }

  /** The lane of a thread that is about to write. */
  @Nullable Lane writersLane() {
    Lane lane = lane();
    if (noWrites != null) {
      throw new IllegalStateException("Cannot write to the world now: " + noWrites);
    }
    return lane;
  }

  /** The lane in which this thread must postpone its writes; null if it need not. */
  @Nullable Lane postponing() {
    Lane lane = writersLane();
    return lane != null && lane.isSplit() ? lane : null;
  }

  void checkWrite(String folded, String name) {
    Lane lane = writersLane();
    if (lane != null) {
      lane.checkWrite(folded, name);
    }
  }

  void checkCommands() {
    Lane lane = writersLane();
    if (lane != null) {
      lane.checkCommands();
    }
  }

  /** Refuses what needs the world to itself, and does not write. */
  void checkAlone(String operation) {
    Lane lane = lane();
    if (lane != null) {
      throw lane.refusal(operation);
    }
  }

  void checkMayListen(String operation) {
    if (traceless) {
      checkWritable(operation);
    } else {
      checkAlone(operation);
    }
  }

  /** Refuses a write that needs the world to itself. */
  void checkWritable(String operation) {
    Lane lane = writersLane();
    if (lane != null) {
      throw lane.refusal(operation);
    }
  }

  /** Refuses what may only be done between ticks, from outside any callback. */
  void checkIdle(String operation) {
    writersLane();
    if (depth > 0) {
      throw new IllegalStateException(
          "Cannot %s inside a system, observer, query or atomic write. Do it between ticks."
              .formatted(operation));
    }
  }

  /** Claims the world for this thread while user code runs. */
  void enter() {
    Thread current = Thread.currentThread();
    if (!current.equals(owner)) {
      Thread other = (Thread) OWNER.compareAndExchange(this, (Thread) null, current);
      if (other != null) {
        throw busy(other);
      }
    }
    depth++;
  }

  void leave() {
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
