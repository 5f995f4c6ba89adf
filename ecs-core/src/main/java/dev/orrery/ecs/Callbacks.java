package dev.orrery.ecs;

import org.jspecify.annotations.Nullable;

/** The callbacks that take more arguments than those of {@code java.util.function}. */
public final class Callbacks {
  private Callbacks() {}

  /** Acts on three values. */
  public interface Consumer3<A, B, C> {
    /** Does it. */
    void accept(A a, B b, C c);
  }

  /** Makes a result from three values. */
  public interface Function3<A, B, C, R> {
    /** Makes it. */
    R apply(A a, B b, C c);
  }

  /** Tests three values. */
  public interface Predicate3<A, B, C> {
    /** Tests them. */
    boolean test(A a, B b, C c);
  }

  /** Acts on four values. */
  public interface Consumer4<A, B, C, D> {
    /** Does it. */
    void accept(A a, B b, C c, D d);
  }

  /** Makes a result from four values. */
  public interface Function4<A, B, C, D, R> {
    /** Makes it. */
    R apply(A a, B b, C c, D d);
  }

  /** Tests four values. */
  public interface Predicate4<A, B, C, D> {
    /** Tests them. */
    boolean test(A a, B b, C c, D d);
  }

  /** Acts on five values. */
  public interface Consumer5<A, B, C, D, E> {
    /** Does it. */
    void accept(A a, B b, C c, D d, E e);
  }

  /** Makes a result from five values. */
  public interface Function5<A, B, C, D, E, R> {
    /** Makes it. */
    R apply(A a, B b, C c, D d, E e);
  }

  /** Works on one range of a {@link World#split}. */
  public interface Range<R extends @Nullable Object> {
    /**
     * Works on the numbers from {@code from} to before {@code to}.
     *
     * @param thread a number below {@link World#getThreads} that no other running range of this
     *     split has, for choosing scratch space
     */
    R run(int thread, int from, int to);
  }
}
