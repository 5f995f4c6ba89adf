package dev.orrery.spec.internal.expression.typing;

import dev.orrery.ecs.WorldException;
import java.util.function.Supplier;

/**
 * Caches something that was compiled against a world, and recompiles it on the next access after
 * the world's definitions have changed.
 */
public final class Compiled<T> implements Supplier<T> {
  private final Context context;
  private final Supplier<T> compiler;
  private T value;
  private long version;

  /** Compiles it for the first time. */
  public Compiled(Context context, Supplier<T> compiler) {
    this.context = context;
    this.compiler = compiler;
    this.value = compile();
  }

  @Override
  public T get() {
    if (version != context.version()) {
      value = compile();
    }
    return value;
  }

  /**
   * Compiles, twice if necessary. Compiling may infer a new field, which changes the indexes of
   * fields that were already looked up.
   */
  private T compile() {
    long before = context.version();
    T first = compiler.get();
    T stable = before == context.version() ? first : compiler.get();
    version = context.version();
    return stable;
  }

  /** Runs a recompilation, and rejects the current write with a conflict if it fails. */
  public static void checkUnbroken(String what, Runnable compile) {
    try {
      compile.run();
    } catch (WorldException broken) {
      throw WorldException.conflict(
          "That would break %s; change or delete it first. %s"
              .formatted(what, broken.getMessage()));
    }
  }
}
