package dev.orrery.spec.internal.expression.typing;

import dev.orrery.ecs.WorldException;
import java.util.function.Supplier;

/**
 * Something compiled against a world, which is compiled again when the world's definitions change.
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

  /** Compiling may infer a field, which moves those that were looked up before it. */
  private T compile() {
    long before = context.version();
    T first = compiler.get();
    T stable = before == context.version() ? first : compiler.get();
    version = context.version();
    return stable;
  }

  /** Refuses the change under way if something no longer compiles. */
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
