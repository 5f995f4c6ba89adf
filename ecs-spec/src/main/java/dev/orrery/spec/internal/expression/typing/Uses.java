package dev.orrery.spec.internal.expression.typing;

import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What the expressions of a unit read and depend on, collected during type checking. The compiler
 * uses it to decide what can be cached, reordered, run in place or run in parallel.
 *
 * <p>To learn whether a subexpression has a property, callers compare a counter before and after
 * checking it.
 */
public final class Uses {
  /**
   * A pseudo-variable for {@link #dependOn}. It represents self, random draws and anything else
   * that may differ between turns.
   */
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

  /**
   * Counts the subexpressions that draw random numbers or spend work budget, for which the order of
   * evaluation matters.
   */
  public int orderly;

  /** Counts the subexpressions that draw random numbers. */
  public int draws;

  /**
   * Counts the scans of a whole group or space: calls of {@code entities} and of {@code cells()}.
   */
  public int scans;

  /** The number of lambdas so far. Each lambda's variable is numbered by this count. */
  int lambdas;

  /**
   * The lowest number of any variable that the current expression uses. {@link #TURN} is lower than
   * all of them.
   */
  int outermost = Integer.MAX_VALUE;

  Uses() {}

  public void dependOn(int variable) {
    outermost = Math.min(outermost, variable);
  }

  /** Records that the unit uses something that is allowed only on the world's own thread. */
  public void bindToThread() {
    boundToThread = true;
  }

  public void reachBeyond(String what) {
    beyondSelf = beyondSelf == null ? what : beyondSelf;
  }

  /** Whether the unit may run in parallel on the world's threads. */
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
