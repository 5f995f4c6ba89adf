package dev.orrery.ecs.internal.values;

import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.RETURN;

import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/** Reads and writes one row as a Java value. Each {@link Binding} has a generated subclass. */
public abstract class Codec {
  public abstract @Nullable Object read(Object[] arrays, int row);

  /** Stores all of the value, or throws and stores nothing. */
  public abstract void write(Object[] arrays, int row, @Nullable Object value);

  static Codec generate(Binding binding) {
    String object = Assembler.OBJECT;
    int arrays = 1;
    int row = 2;
    int value = 3;
    Assembler assembler = new Assembler(MethodHandles.lookup());
    Assembler.Body read = assembler.method("read", "([" + object + "I)" + object, row + 1);
    read.makeValue(binding, read.hoistArrays(binding, arrays), row);
    read.end(ARETURN);
    Assembler.Body write =
        assembler.method("write", "([" + object + "I" + object + ")V", value + 1);
    int[] leaves = write.takeLeaves(binding, value);
    write.storeLeaves(binding, write.hoistArrays(binding, arrays), row, leaves);
    write.end(RETURN);
    return (Codec) assembler.instantiate();
  }
}
