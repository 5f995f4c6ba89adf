package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.internal.values.Assembler;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;

/**
 * The calls by which a user's code enters the write path. The JIT compiler never inlines them.
 *
 * <p>If it did, a query's callback that spawns or despawns would grow too large to be inlined into
 * its loop, and its records would then be allocated for every row. Java cannot ask for that, so a
 * generated subclass overrides each method with one that is padded, and calls this one.
 */
public class OutOfLine {
  public static final OutOfLine CALLS = generate();

  OutOfLine() {}

  public void set(ComponentHandle<?> handle, long id, Object value) {
    handle.set(id, value);
  }

  public void remove(ComponentHandle<?> handle, long id) {
    handle.remove(id);
  }

  public boolean despawn(Writer writer, long id) {
    return writer.despawn(id);
  }

  public long spawn(TypedSpawns spawns, Object[] values) {
    return spawns.spawn(values);
  }

  private static OutOfLine generate() {
    Assembler assembler = new Assembler(MethodHandles.lookup());
    for (Method method : OutOfLine.class.getMethods()) {
      if (method.getDeclaringClass() == OutOfLine.class) {
        assembler.overrideWithoutInlining(method);
      }
    }
    return (OutOfLine) assembler.instantiate();
  }
}
