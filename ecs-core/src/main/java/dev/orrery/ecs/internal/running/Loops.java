package dev.orrery.ecs.internal.running;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.ICONST_M1;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.IF_ICMPGE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.PUTFIELD;

import dev.orrery.ecs.Callbacks;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.RowHint;
import dev.orrery.ecs.internal.values.Assembler;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.writes.ComponentHandle;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * The generated loops for one class of callback over one list of component classes.
 *
 * <p>A loop that all callbacks shared would see many receivers, so the JIT compiler would inline
 * none and allocate every record. With a class for each callback class, every call site has one
 * receiver: the callback is inlined, the records dissolve, and what is left is the loop over
 * primitive arrays that one would write by hand.
 */
public final class Loops {
  /** What a loop does with the callback's result. */
  public enum Mode {
    EACH("accept", "V"),
    UPDATE("apply", Assembler.OBJECT),
    FIND("test", "Z");

    final String method;
    final String result;

    Mode(String method, String result) {
      this.method = method;
      this.result = result;
    }
  }

  /** A way to call back: {@code face} is the functional interface. */
  public record Shape(Mode mode, Class<?> face, boolean withEntity) {}

  /** The ways to call back with a given number of components. */
  public static final class Shapes {
    private static final List<Class<?>> CONSUMERS =
        List.of(
            Consumer.class,
            BiConsumer.class,
            Callbacks.Consumer3.class,
            Callbacks.Consumer4.class,
            Callbacks.Consumer5.class);
    private static final List<Class<?>> FUNCTIONS =
        List.of(
            Function.class,
            BiFunction.class,
            Callbacks.Function3.class,
            Callbacks.Function4.class,
            Callbacks.Function5.class);
    private static final List<Class<?>> PREDICATES =
        List.of(
            Predicate.class,
            BiPredicate.class,
            Callbacks.Predicate3.class,
            Callbacks.Predicate4.class);

    public final Shape each;
    public final Shape eachWithEntity;
    public final Shape update;
    public final Shape updateWithEntity;
    public final Shape find;

    public Shapes(int components) {
      each = new Shape(Mode.EACH, CONSUMERS.get(components - 1), false);
      eachWithEntity = new Shape(Mode.EACH, CONSUMERS.get(components), true);
      update = new Shape(Mode.UPDATE, FUNCTIONS.get(components - 1), false);
      updateWithEntity = new Shape(Mode.UPDATE, FUNCTIONS.get(components), true);
      find = new Shape(Mode.FIND, PREDICATES.get(components - 1), false);
    }
  }

  private record Key(Shape shape, List<Binding> bindings) {}

  private static final String RUN =
      MethodType.methodType(
              int.class,
              Object.class,
              long[].class,
              int.class,
              int.class,
              Column[].class,
              ComponentHandle.class,
              RowHint.class)
          .descriptorString();

  private static final int CALLBACK = 1;
  private static final int IDS = 2;
  private static final int FROM = 3;
  private static final int TO = 4;
  private static final int COLUMNS = 5;
  private static final int TARGET = 6;
  private static final int HINT = 7;

  private static final ClassValue<Map<Key, Loops>> BY_CALLBACK =
      new ClassValue<>() {
        @Override
        protected Map<Key, Loops> computeValue(Class<?> callback) {
          return new ConcurrentHashMap<>();
        }
      };

  private final Shape shape;
  private final List<Binding> bindings;

  // Racy on purpose: a loop has no state, so two threads may each make one.
  private final @Nullable Loop[] variants;

  private Loops(Key key) {
    this.shape = key.shape;
    this.bindings = key.bindings;
    this.variants = new Loop[1 << bindings.size()];
  }

  static Loops of(Class<?> callback, Shape shape, List<Binding> bindings) {
    return BY_CALLBACK.get(callback).computeIfAbsent(new Key(shape, bindings), Loops::new);
  }

  /**
   * The loop for one sort of table.
   *
   * @param missing a bit for each optional component that the table lacks
   */
  Loop get(int missing) {
    Loop loop = variants[missing];
    if (loop == null) {
      loop = generate(missing);
      variants[missing] = loop;
    }
    return loop;
  }

  private Loop generate(int missing) {
    Assembler assembler = Loop.beginSubclass();
    Assembler.Body body = assembler.method("run", RUN, HINT + 1);
    MethodVisitor code = body.code;
    // Below a tick and a system, the JIT compiler would reach its depth limit before the callback,
    // and allocate every record after all.
    body.preventInlining();
    String face = Assembler.nameOf(shape.face);
    code.visitVarInsn(ALOAD, CALLBACK);
    code.visitTypeInsn(CHECKCAST, face);
    int callback = body.store(Object.class);
    int[] columns = new int[bindings.size()];
    int[][] arrays = new int[bindings.size()][];
    for (int i = 0; i < arrays.length; i++) {
      if ((missing & (1 << i)) == 0) {
        body.pushElement(COLUMNS, i);
        code.visitInsn(DUP);
        columns[i] = body.store(Object.class);
        body.getField(Column.class, "arrays", Object[].class);
        arrays[i] = body.hoistArrays(bindings.get(i), body.store(Object.class));
      }
    }
    code.visitVarInsn(ILOAD, FROM);
    int row = body.store(int.class);
    Label test = new Label();
    Label next = new Label();
    Label done = new Label();
    code.visitLabel(test);
    code.visitVarInsn(ILOAD, row);
    code.visitVarInsn(ILOAD, TO);
    code.visitJumpInsn(IF_ICMPGE, done);

    code.visitVarInsn(ALOAD, callback);
    pushArguments(body, arrays, row);
    int arity = arrays.length + (shape.withEntity ? 1 : 0);
    String descriptor = "(" + Assembler.OBJECT.repeat(arity) + ")" + shape.mode.result;
    code.visitMethodInsn(INVOKEINTERFACE, face, shape.mode.method, descriptor, true);
    if (shape.mode == Mode.UPDATE) {
      storeResult(body, columns[0], arrays[0], row, next);
    } else if (shape.mode == Mode.FIND) {
      code.visitJumpInsn(IFEQ, next);
      code.visitVarInsn(ILOAD, row);
      code.visitInsn(IRETURN);
    }

    code.visitLabel(next);
    code.visitIincInsn(row, 1);
    code.visitJumpInsn(GOTO, test);
    code.visitLabel(done);
    code.visitInsn(ICONST_M1);
    body.end(IRETURN);
    return (Loop) assembler.instantiate();
  }

  private void pushArguments(Assembler.Body body, int[][] arrays, int row) {
    if (shape.withEntity) {
      body.code.visitVarInsn(ALOAD, HINT);
      body.code.visitVarInsn(ILOAD, row);
      body.code.visitFieldInsn(PUTFIELD, Assembler.nameOf(RowHint.class), "row", "I");
      String entity = Assembler.nameOf(Entity.class);
      body.code.visitTypeInsn(NEW, entity);
      body.code.visitInsn(DUP);
      body.loadCell(long.class, IDS, row);
      body.code.visitMethodInsn(INVOKESPECIAL, entity, "<init>", "(J)V", false);
    }
    for (int i = 0; i < arrays.length; i++) {
      if (arrays[i] == null) {
        body.code.visitInsn(ACONST_NULL);
      } else {
        body.makeValue(bindings.get(i), arrays[i], row);
      }
    }
  }

  private void storeResult(Assembler.Body body, int column, int[] arrays, int row, Label next) {
    MethodVisitor code = body.code;
    Binding binding = bindings.get(0);
    int value = body.store(Object.class);

    // A branch that is never taken is compiled away, and with it the escape of the value.
    Label inPlace = new Label();
    Label diverted = new Label();
    code.visitVarInsn(ALOAD, value);
    code.visitJumpInsn(IFNULL, diverted);
    code.visitVarInsn(ALOAD, column);
    body.getField(Column.class, "diversions", int.class);
    code.visitJumpInsn(IFEQ, inPlace);
    code.visitLabel(diverted);
    code.visitVarInsn(ALOAD, TARGET);
    code.visitVarInsn(ALOAD, column);
    code.visitVarInsn(ILOAD, row);
    code.visitVarInsn(ALOAD, value);
    body.call(ComponentHandle.class, "update", void.class, Column.class, int.class, Object.class);
    code.visitJumpInsn(GOTO, next);

    code.visitLabel(inPlace);
    body.storeLeaves(binding, arrays, row, body.takeLeaves(binding, value));
  }
}
