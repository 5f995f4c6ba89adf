package dev.orrery.spec.internal.expression.typing;

import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What the expressions of a unit read. */
public final class Uses {
  /** Stands for self, a draw, and all else that may differ from turn to turn. */
  public static final int TURN = -1;

  /** The components read from self. */
  final Set<String> own = new TreeSet<>();

  /** The components read from any entity that is not plainly self. */
  final Set<String> foreign = new TreeSet<>();

  /** The first thing used that is not a component of self, or null. */
  @Nullable String beyondSelf;

  public boolean random;

  /** Whether it uses something that only the world's own thread may. */
  private boolean boundToThread;

  /** Grows with each part that draws or spends the budget, and so depends on when it runs. */
  public int orderly;

  /** Grows with each part that draws. */
  public int draws;

  /** Grows with each use of {@code entities}. */
  public int scans;

  /** How many lambdas there are; the variable of each has its number. */
  int lambdas;

  /**
   * The lowest number of a variable that the expression being typed uses; {@link #TURN} is below
   * all.
   */
  int outermost = Integer.MAX_VALUE;

  Uses() {}

  public void dependOn(int variable) {
    outermost = Math.min(outermost, variable);
  }

  /** It uses something that only the world's own thread may. */
  public void bindToThread() {
    boundToThread = true;
  }

  public void reachBeyond(String what) {
    beyondSelf = beyondSelf == null ? what : beyondSelf;
  }

  /** Whether it may run on any of the world's threads. */
  public boolean maySplit() {
    return !boundToThread;
  }

  /** Whether it draws random numbers. */
  public boolean isRandom() {
    return random;
  }

  /** The components read from self. */
  public Set<String> own() {
    return Collections.unmodifiableSet(own);
  }

  /** The first thing used that is not a component of self, such as {@code near}; or null. */
  public @Nullable String beyondSelf() {
    return beyondSelf;
  }
}
