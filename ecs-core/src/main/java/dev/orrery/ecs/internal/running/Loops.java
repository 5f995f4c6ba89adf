package dev.orrery.ecs.internal.running;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.ICONST_M1;
import static org.objectweb.asm.Opcodes.IFEQ;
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
    FIND("test", "Z"),
    /** The callback gets a {@link Row} last, and sets components through that. */
    SET("accept", "V");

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

  /** A {@link Signature} apart from any world. */
  private record Key(
      Shape shape,
      List<Binding> read,
      @Nullable Class<?> view,
      List<Class<?>> writtenClasses,
      List<Binding> written) {}

  private static final int MAX_VARIANTS = 256;

  private static final String RUN =
      MethodType.methodType(
              int.class,
              Object.class,
              long[].class,
              int.class,
              int.class,
              Column[].class,
              Targets.class,
              RowHint.class)
          .descriptorString();

  private static final int CALLBACK = 1;
  private static final int IDS = 2;
  private static final int FROM = 3;
  private static final int TO = 4;
  private static final int COLUMNS = 5;
  private static final int TARGETS = 6;
  private static final int HINT = 7;

  private static final ClassValue<Map<Key, Loops>> BY_CALLBACK =
      new ClassValue<>() {
        @Override
        protected Map<Key, Loops> computeValue(Class<?> callback) {
          return new ConcurrentHashMap<>();
        }
      };

  private final Key key;
  private final Shape shape;
  private final List<Binding> bindings;

  /**
   * For tables that have all components. Racy on purpose: a loop has no state, so two threads may
   * each make one.
   */
  private @Nullable Loop whole;

  private final Map<Long, Loop> variants = new ConcurrentHashMap<>();

  private Loops(Key key) {
    this.key = key;
    this.shape = key.shape;
    this.bindings = key.read;
  }

  static Loops of(Class<?> callback, Shape shape, Signature signature) {
    List<Class<?>> written =
        signature.written().stream().<Class<?>>map(handle -> handle.javaClass).toList();
    Key key =
        new Key(
            shape,
            bindingsOf(signature.read()),
            signature.view(),
            written,
            bindingsOf(signature.written()));
    return BY_CALLBACK.get(callback).computeIfAbsent(key, Loops::new);
  }

  private static List<Binding> bindingsOf(List<ComponentHandle<?>> handles) {
    return handles.stream().map(handle -> handle.binding).toList();
  }

  /**
   * The loop for one sort of table.
   *
   * @param missing a bit for each optional component that the table lacks
   */
  Loop get(long missing) {
    if (missing != 0) {
      if (variants.size() > MAX_VARIANTS) {
        variants.clear();
      }
      return variants.computeIfAbsent(missing, this::generate);
    }
    Loop loop = whole;
    if (loop == null) {
      loop = generate(0);
      whole = loop;
    }
    return loop;
  }

  private Loop generate(long missing) {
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
      if ((missing & (1L << i)) == 0) {
        body.pushElement(COLUMNS, i);
        columns[i] = body.store(Object.class);
        arrays[i] = hoistArrays(body, columns[i], bindings.get(i));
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

    int writer = shape.mode == Mode.SET ? makeRowWriter(body, row) : -1;
    code.visitVarInsn(ALOAD, callback);
    pushArguments(body, arrays, row);
    if (writer >= 0) {
      code.visitVarInsn(ALOAD, writer);
    }
    int arity = (key.view == null ? arrays.length : 1) + (shape.withEntity || writer >= 0 ? 1 : 0);
    String descriptor = "(" + Assembler.OBJECT.repeat(arity) + ")" + shape.mode.result;
    code.visitMethodInsn(INVOKEINTERFACE, face, shape.mode.method, descriptor, true);
    if (shape.mode == Mode.UPDATE) {
      Targets.store(
          body,
          TARGETS,
          0,
          bindings.get(0),
          () -> arrays[0],
          columns[0],
          row,
          body.store(Object.class));
    } else if (shape.mode == Mode.SET) {
      code.visitVarInsn(ALOAD, writer);
      code.visitInsn(ICONST_M1);
      code.visitFieldInsn(PUTFIELD, Assembler.nameOf(RowWriter.class), "row", "I");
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
    if (key.view == null) {
      pushComponents(body, arrays, row);
    } else {
      body.invoke(Signature.makerOf(key.view), () -> pushComponents(body, arrays, row));
    }
  }

  private void pushComponents(Assembler.Body body, int[][] arrays, int row) {
    for (int i = 0; i < arrays.length; i++) {
      if (arrays[i] == null) {
        body.code.visitInsn(ACONST_NULL);
      } else {
        body.makeValue(bindings.get(i), arrays[i], row);
      }
    }
  }

  private int makeRowWriter(Assembler.Body body, int row) {
    body.invoke(
        RowWriter.generate(key.writtenClasses, key.written),
        () -> {
          body.code.visitVarInsn(ALOAD, TARGETS);
          body.code.visitVarInsn(ILOAD, row);
        });
    body.code.visitTypeInsn(CHECKCAST, Assembler.nameOf(RowWriter.class));
    return body.store(Object.class);
  }

  /** Copies the arrays of the column in a slot to slots of their own. */
  static int[] hoistArrays(Assembler.Body body, int column, Binding binding) {
    body.code.visitVarInsn(ALOAD, column);
    body.getField(Column.class, "arrays", Object[].class);
    return body.hoistArrays(binding, body.store(Object.class));
  }
}
