package dev.orrery.ecs.internal.values;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARRAYLENGTH;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IF_ICMPNE;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.RETURN;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/**
 * Writes several values, each of one exact class, as one row. This class asks the {@link Codec} of
 * each. A {@linkplain #generated generated} one does it in line, so that the JIT compiler need not
 * allocate the values, or the array in which they come.
 */
public class TupleCodec {
  private static final int MOST_KEPT = 64;
  private static final int VALUES = 1;
  private static final int ARRAYS = 2;
  private static final int ROW = 3;

  /** By the first class of each list. */
  private static final ClassValue<Map<List<List<?>>, TupleCodec>> GENERATED =
      new ClassValue<>() {
        @Override
        protected Map<List<List<?>>, TupleCodec> computeValue(Class<?> first) {
          return new ConcurrentHashMap<>();
        }
      };

  private final Class<?>[] classes;
  private final List<Binding> bindings;
  private final Codec[] codecs;

  /** For values of the same classes as these, each with its binding. */
  public TupleCodec(Object[] values, List<Binding> bindings) {
    this.bindings = bindings;
    classes = Arrays.stream(values).map(Object::getClass).toArray(Class<?>[]::new);
    codecs = bindings.stream().map(Binding::codec).toArray(Codec[]::new);
  }

  /** For a generated subclass, which uses no field. */
  TupleCodec() {
    this(new Object[0], List.of());
  }

  public boolean fits(@Nullable Object[] values) {
    boolean fits = values.length == classes.length;
    for (int i = 0; fits && i < values.length; i++) {
      fits = isExactly(classes[i], values[i]);
    }
    return fits;
  }

  /** Writes values that fit, each to its own arrays. */
  public void write(Object[] values, Object[][] arrays, int row) {
    for (int i = 0; i < values.length; i++) {
      codecs[i].write(arrays[i], row, values[i]);
    }
  }

  static boolean isExactly(Class<?> type, @Nullable Object value) {
    return value != null && value.getClass() == type;
  }

  /** A faster codec for the same classes, which takes far longer to make. */
  public TupleCodec generated() {
    if (classes.length == 0) {
      return this;
    }
    Map<List<List<?>>, TupleCodec> known = GENERATED.get(classes[0]);
    if (known.size() >= MOST_KEPT) {
      known.clear();
    }
    return known.computeIfAbsent(
        List.of(List.of(classes), bindings), key -> generate(List.of(classes), bindings));
  }

  private static TupleCodec generate(List<Class<?>> classes, List<Binding> bindings) {
    Assembler assembler = new Assembler(MethodHandles.lookup());
    generateFits(assembler.method("fits", "([" + Assembler.OBJECT + ")Z", VALUES + 1), classes);
    Assembler.Body write =
        assembler.method(
            "write", "([" + Assembler.OBJECT + "[[" + Assembler.OBJECT + "I)V", ROW + 1);
    for (int i = 0; i < classes.size(); i++) {
      Binding binding = bindings.get(i);
      write.pushElement(VALUES, i);
      int[] leaves = write.takeLeaves(binding, write.store(Object.class));
      write.pushElement(ARRAYS, i);
      write.storeLeaves(
          binding, write.hoistArrays(binding, write.store(Object.class)), ROW, leaves);
    }
    write.end(RETURN);
    return (TupleCodec) assembler.instantiate();
  }

  private static void generateFits(Assembler.Body body, List<Class<?>> classes) {
    Label no = new Label();
    body.code.visitVarInsn(ALOAD, VALUES);
    body.code.visitInsn(ARRAYLENGTH);
    body.code.visitLdcInsn(classes.size());
    body.code.visitJumpInsn(IF_ICMPNE, no);
    MethodHandle test =
        Bindings.find(TupleCodec.class, "isExactly", boolean.class, Class.class, Object.class);
    for (int i = 0; i < classes.size(); i++) {
      int index = i;
      body.invoke(test.bindTo(classes.get(i)), () -> body.pushElement(VALUES, index));
      body.code.visitJumpInsn(IFEQ, no);
    }
    body.code.visitInsn(ICONST_1);
    body.code.visitInsn(IRETURN);
    body.code.visitLabel(no);
    body.code.visitInsn(ICONST_0);
    body.end(IRETURN);
  }
}
