package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.collections.LongList;
import java.util.ArrayList;
import java.util.Arrays;

/**
 * Commands in the order given, as plain numbers. A command is an entity's id. Commands that follow
 * each other and do the same form a <i>run</i>, which says what that is. Their values lie in the
 * run's {@link Bundle}.
 *
 * <p>A command may open a query, whose own commands then apply before the rest. So the buffer is a
 * stack: {@link #take} closes the runs so far, and later ones go on top.
 */
final class CommandBuffer {
  // What a run does.
  /**
   * Despawns, and spawns of one bundle that no module guards. Systems often give those in turn, so
   * they share a run, in which a spawn has its id negated.
   */
  static final int TURNOVER = 0;

  static final int WRITE = 1;

  /** Like a write, but only if the entity still has the component. */
  static final int UPDATE = 2;

  static final int GUARDED_SPAWN = 3;

  /** Runs code, for what is too rare to have a form of its own. */
  static final int CALL = 4;

  private static final int KIND_BITS = 3;
  private static final int KIND_MASK = (1 << KIND_BITS) - 1;
  private static final int MAX_WAITING = 1 << 25;

  /** A run is its operation, the index of its first command, and its first row or call. */
  private static final int STRIDE = 3;

  private static final int NO_OPERATION = -1;

  /** The operation of a turnover that has no spawn so far, and so no bundle. */
  private static final int ONLY_DESPAWNS = -1 << KIND_BITS | TURNOVER;

  private static final int FLUSHES_KEPT = 64;
  private static final int COMMANDS_KEPT_PER_ENTITY = 8;
  private static final int COMMANDS_ALWAYS_KEPT = 4096;
  private static final int MOST_BUNDLES_KEPT = 256;

  long[] ids = LongList.EMPTY;

  private final ArrayList<Bundle> bundles = new ArrayList<>();
  private final ArrayList<Runnable> calls = new ArrayList<>();
  private int[] runs = {};
  private int size;
  private int runCount;

  /** The runs before this one are being applied. */
  private int firstOpenRun;

  /** The kind and the bundle's number of the run that the next command may join. */
  private int operation = NO_OPERATION;

  /** The flushes since the buffer was last a quarter full. */
  private int idleFlushes;

  /** Adds a command whose values are the bundle's draft. */
  void addWrite(int kind, Bundle bundle, long id) {
    append(keepDraft(bundle) | kind, bundle.size - 1, id);
  }

  void addSpawn(Bundle bundle, long id) {
    if (bundle.guarded) {
      addWrite(GUARDED_SPAWN, bundle, id);
      return;
    }
    int wanted = keepDraft(bundle) | TURNOVER;
    if (operation == ONLY_DESPAWNS) {
      operation = wanted;
      runs[STRIDE * (runCount - 1)] = wanted;
      runs[STRIDE * (runCount - 1) + 2] = bundle.size - 1;
    }
    append(wanted, bundle.size - 1, -id);
  }

  /** Makes room for a command with this draft, and returns the bundle's part of its operation. */
  private int keepDraft(Bundle bundle) {
    if (bundle.number == Bundle.NO_NUMBER) {
      bundle.number = bundles.size();
      bundles.add(bundle);
    }
    reserve();
    bundle.keepDraft();
    return bundle.number << KIND_BITS;
  }

  /** Adds a despawn, for which room is {@linkplain #reserve reserved}. */
  void addDespawn(long id) {
    append((operation & KIND_MASK) == TURNOVER ? operation : ONLY_DESPAWNS, 0, id);
  }

  void addCall(Runnable call) {
    reserve();
    calls.add(call);
    append(CALL, calls.size() - 1, 0);
  }

  /** Makes room for one more command, or refuses it. */
  void reserve() {
    if (size == ids.length || STRIDE * runCount == runs.length) {
      grow();
    }
  }

  private void grow() {
    if (size == MAX_WAITING) {
      throw new WorldException(
          WorldException.Kind.LIMIT,
          MAX_WAITING + " commands are waiting. Spread the work over several systems or ticks.");
    }
    if (size == ids.length) {
      ids = Arrays.copyOf(ids, Math.max(16, 2 * size));
    }
    if (STRIDE * runCount == runs.length) {
      runs = Arrays.copyOf(runs, Math.max(4 * STRIDE, 2 * runs.length));
    }
  }

  private void append(int wanted, int row, long id) {
    if (wanted != operation) {
      operation = wanted;
      int at = STRIDE * runCount++;
      runs[at] = wanted;
      runs[at + 1] = size;
      runs[at + 2] = row;
    }
    ids[size++] = id;
  }

  boolean hasOpenRuns() {
    return runCount > firstOpenRun;
  }

  /** Closes the open runs, and returns the first of them. They end at {@link #runCount}. */
  int take() {
    int first = firstOpenRun;
    firstOpenRun = runCount;
    operation = NO_OPERATION;
    return first;
  }

  int runCount() {
    return runCount;
  }

  int kind(int run) {
    return runs[STRIDE * run] & KIND_MASK;
  }

  Bundle bundle(int run) {
    return bundles.get(runs[STRIDE * run] >>> KIND_BITS);
  }

  /** The index in {@link #ids} of a run's first command. */
  int start(int run) {
    return runs[STRIDE * run + 1];
  }

  int end(int run) {
    return run + 1 < runCount ? start(run + 1) : size;
  }

  /** The row of its bundle that a run's first command has, or the index of its call. */
  int firstRow(int run) {
    return runs[STRIDE * run + 2];
  }

  Runnable call(int index) {
    return calls.get(index);
  }

  /** Forgets the runs from this one on, whether they were applied or not. */
  void release(int firstRun) {
    for (int run = runCount - 1; run >= firstRun; run--) {
      if (kind(run) == CALL) {
        calls.subList(firstRow(run), calls.size()).clear();
      } else if (runs[STRIDE * run] != ONLY_DESPAWNS) {
        bundle(run).release(firstRow(run));
      }
    }
    idleFlushes = size >= ids.length / 4 ? 0 : idleFlushes;
    size = start(firstRun);
    runCount = firstRun;
    firstOpenRun = firstRun;
    operation = NO_OPERATION;
  }

  /**
   * Is called at each flush, when no command waits. It gives back the room once that has long been
   * unused or is out of proportion to the world.
   */
  void trim(int entities) {
    long allowed = Math.max(COMMANDS_ALWAYS_KEPT, (long) COMMANDS_KEPT_PER_ENTITY * entities);
    if (ids.length == 0
        || (++idleFlushes < FLUSHES_KEPT
            && ids.length <= allowed
            && bundles.size() <= MOST_BUNDLES_KEPT)) {
      return;
    }
    bundles.forEach(Bundle::trim);
    bundles.clear();
    bundles.trimToSize();
    calls.trimToSize();
    ids = LongList.EMPTY;
    runs = new int[0];
    idleFlushes = 0;
  }
}
