package dev.orrery.spec.internal.expression.codegen;

import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNE;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.IF_ICMPGE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.PUTFIELD;

import dev.orrery.spec.internal.expression.runtime.Maths;
import dev.orrery.spec.internal.expression.runtime.Program;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * A bytecode builder for one method of a generated class.
 *
 * <p>Every operation takes its operands from local variables and stores its result in a new one.
 * The operand stack is therefore empty between operations, so code that meets a null can jump to
 * any label. The extra locals are cheap: the JIT compiler keeps them in registers and inlines the
 * small methods that they are passed to.
 */
public final class Code {
  /** The {@code this} reference of the generated {@link Program}. */
  public static final Local THIS = new Local(0, Program.class);

  private static final int INLINED_BYTES = 325;
  private static final Map<List<Object>, Callee> METHODS = new ConcurrentHashMap<>();

  private record Callee(int opcode, String owner, String descriptor, Class<?> result) {
    static Callee of(Class<?> owner, Method method) {
      int opcode =
          Modifier.isStatic(method.getModifiers())
              ? INVOKESTATIC
              : owner.isInterface() ? INVOKEINTERFACE : INVOKEVIRTUAL;
      return new Callee(
          opcode,
          Type.getInternalName(owner),
          Type.getMethodDescriptor(method),
          method.getReturnType());
    }
  }

  public final MeasuredMethod out;

  /** The current row while the body of an in-place loop is being emitted; otherwise null. */
  public @Nullable ArrayRow row;

  /** The innermost loop over entities whose body is being emitted, or null. */
  @Nullable LoopCursor cursor;

  private final ProgramClass assembly;
  private final BitSet read = new BitSet();
  private int nextIndex;

  public Code(ProgramClass assembly, String name, String descriptor, int firstFreeIndex) {
    this.assembly = assembly;
    this.out = new MeasuredMethod(assembly.method(name, descriptor));
    this.nextIndex = firstFreeIndex;
    out.visitCode();
  }

  public void end() {
    out.visitMaxs(0, 0);
    out.visitEnd();
  }

  /**
   * Pads the method with NOPs so that it is too long for the JIT compiler to inline. Inlining a
   * loop at each call site would use up the inlining budget, and then even the arithmetic after it
   * would remain as calls.
   */
  public void keepFromInlining() {
    for (int i = 0; i < INLINED_BYTES; i++) {
      out.getDelegate().visitInsn(NOP);
    }
  }

  public MethodSplitter splits() {
    return assembly.splits;
  }

  public String newName(String prefix) {
    return assembly.newName(prefix);
  }

  /** Emits another method in the same class, to be called with {@link #callOwn}. */
  public void method(String name, Consumer<Code> body) {
    assembly.method(name, body);
  }

  // Locals

  /** The index of the next new local. */
  public int mark() {
    return nextIndex;
  }

  /** Reserves this many local variable indexes for the caller to manage, and returns the first. */
  int setAside(int count) {
    nextIndex += count;
    return nextIndex - count;
  }

  /**
   * Frees all locals allocated since the mark except those of this value, which is moved down to
   * the mark.
   */
  public Val keepOnly(int mark, Val value) {
    value.parts().forEach(this::load);
    nextIndex = mark;
    Val moved = reserve(value.sort());
    for (int i = moved.parts().size() - 1; i >= 0; i--) {
      store(moved.part(i));
    }
    return moved;
  }

  private Local reserve(Class<?> type) {
    Local slot = new Local(nextIndex, type);
    read.clear(nextIndex);
    nextIndex += Type.getType(type).getSize();
    return slot;
  }

  private Val reserve(Sort sort) {
    return new Val(sort, sort.kind().parts.stream().map(this::reserve).toList());
  }

  /** A new variable that holds zero, false or null. */
  public Local variable(Class<?> type) {
    out.visitInsn(
        type == long.class
            ? LCONST_0
            : type == double.class ? DCONST_0 : type.isPrimitive() ? ICONST_0 : ACONST_NULL);
    return pop(type);
  }

  public Val variable(Sort sort) {
    return new Val(sort, sort.kind().parts.stream().map(this::variable).toList());
  }

  public void assign(Local to, Local from) {
    load(from);
    store(to);
  }

  public void assign(Val to, Val from) {
    for (int i = 0; i < to.parts().size(); i++) {
      assign(to.part(i), from.part(i));
    }
  }

  /**
   * Whether the code emitted so far loads this local. The answer is valid only until the local is
   * freed.
   */
  boolean wasRead(Local slot) {
    return read.get(slot.index());
  }

  public void load(Local slot) {
    read.set(slot.index());
    out.visitVarInsn(opcode(slot.type(), ILOAD), slot.index());
  }

  private void store(Local slot) {
    out.visitVarInsn(opcode(slot.type(), ISTORE), slot.index());
  }

  public Local pop(Class<?> type) {
    Local slot = reserve(type);
    store(slot);
    return slot;
  }

  public Local element(Local array, Local index) {
    Class<?> type = array.type().getComponentType();
    load(array);
    load(index);
    out.visitInsn(opcode(type, IALOAD));
    return pop(type);
  }

  public static int opcode(Class<?> type, int intOpcode) {
    return Type.getType(type).getOpcode(intOpcode);
  }

  // Constants and fields

  /**
   * Loads a Boolean, Integer, Long or Double as a bytecode constant. It is for the compiler's own
   * values; a user's literal goes through {@link #constant}.
   */
  public Local number(Object value) {
    out.visitLdcInsn(value);
    return pop(MethodType.methodType(value.getClass()).unwrap().returnType());
  }

  /**
   * Loads a value that comes from the user or the world. It is stored in a field, which keeps it
   * out of the bytecode.
   */
  public Local constant(Object value, Class<?> type) {
    return get(assembly.constant(value, type), type);
  }

  /**
   * Loads a runtime object, such as a world or an accessor, from a field that has the object's own
   * class as its type.
   */
  public Local handle(Object value) {
    return constant(value, value.getClass());
  }

  public Local get(String field, Class<?> type) {
    load(THIS);
    out.visitFieldInsn(GETFIELD, ProgramClass.NAME, field, type.descriptorString());
    return pop(type);
  }

  public void put(String field, Local value) {
    load(THIS);
    load(value);
    out.visitFieldInsn(PUTFIELD, ProgramClass.NAME, field, value.type().descriptorString());
  }

  /** Stores a value in fields, from which any method of the class can load it by this name. */
  public void keep(String name, Val value) {
    keep(name, value.parts());
  }

  /**
   * Stores these locals in fields, from which any method of the class can load them by this name.
   */
  public void keep(String name, List<Local> parts) {
    for (int i = 0; i < parts.size(); i++) {
      assembly.field(name + "_" + i, parts.get(i).type());
      put(name + "_" + i, parts.get(i));
    }
  }

  public Val kept(String name, Sort sort) {
    return new Val(sort, kept(name, sort.kind().parts));
  }

  /** Loads the values last stored under this name by {@code keep}, or zeros if none were. */
  public List<Local> kept(String name, List<Class<?>> types) {
    List<Local> parts = new ArrayList<>();
    for (Class<?> type : types) {
      assembly.field(name + "_" + parts.size(), type);
      parts.add(get(name + "_" + parts.size(), type));
    }
    return parts;
  }

  // Calls

  /**
   * Calls the method whose parameter types are exactly those of these arguments. Basic arithmetic
   * on {@link Maths}, such as {@code add}, becomes a single JVM instruction instead.
   */
  public Local call(Class<?> owner, String name, Local... arguments) {
    for (Local argument : arguments) {
      load(argument);
    }
    Instruction instruction = owner == Maths.class ? instruction(name, arguments[0].type()) : null;
    if (instruction == null) {
      return invoke(owner, name, arguments);
    }
    out.visitInsn(instruction.opcode());
    return pop(instruction.result());
  }

  /** Calls an instance method, which is looked up in the declared type of the receiver. */
  public Local call(Local receiver, String name, Local... arguments) {
    load(receiver);
    return call(receiver.type(), name, arguments);
  }

  /**
   * Calls another method of the generated class, which takes no arguments and returns a boolean.
   */
  public Local callOwn(String method) {
    load(THIS);
    out.visitMethodInsn(INVOKEVIRTUAL, ProgramClass.NAME, method, "()Z", false);
    return pop(boolean.class);
  }

  /**
   * Emits the call. The returned local has the method's return type if that is primitive, and is
   * otherwise an Object.
   */
  private Local invoke(Class<?> owner, String name, Local[] arguments) {
    List<Object> key = new ArrayList<>(arguments.length + 2);
    key.add(owner);
    key.add(name);
    for (Local argument : arguments) {
      key.add(argument.type());
    }
    Callee callee =
        METHODS.computeIfAbsent(key, unused -> Callee.of(owner, find(owner, name, arguments)));
    out.visitMethodInsn(callee.opcode, callee.owner, name, callee.descriptor, owner.isInterface());
    Class<?> result = callee.result;
    return result == void.class ? THIS : pop(result.isPrimitive() ? result : Object.class);
  }

  private static Method find(Class<?> owner, String name, Local[] arguments) {
    Class<?>[] types = Arrays.stream(arguments).map(Local::type).toArray(Class<?>[]::new);
    // Generated classes are defined in this package, so elsewhere they can call only public methods
    // of public classes.
    return Stream.of(owner.getMethods())
        .filter(method -> Modifier.isPublic(owner.getModifiers()))
        .filter(
            method ->
                method.getName().equals(name) && Arrays.equals(method.getParameterTypes(), types))
        .findFirst()
        .orElseThrow(
            () -> new LinkageError(owner + " has no public " + name + Arrays.toString(types)));
  }

  /** Casts an object to a narrower type, or unboxes it if that type is primitive. */
  public Local cast(Local object, Class<?> type) {
    load(object);
    castTop(type);
    return pop(type);
  }

  public void castTop(Class<?> type) {
    String box = Type.getInternalName(MethodType.methodType(type).wrap().returnType());
    out.visitTypeInsn(CHECKCAST, box);
    if (type.isPrimitive()) {
      out.visitMethodInsn(
          INVOKEVIRTUAL, box, type.getName() + "Value", "()" + type.descriptorString(), false);
    }
  }

  // Jumps

  /** Binds the label to the current position in the code. */
  public void place(Label label) {
    out.visitLabel(label);
  }

  /** Jumps unconditionally. */
  public void jump(Label to) {
    out.visitJumpInsn(GOTO, to);
  }

  /** Jumps if a flag is true. */
  public void jumpIf(Local flag, Label to) {
    load(flag);
    out.visitJumpInsn(IFNE, to);
  }

  /** Jumps if a flag is false. */
  public void jumpUnless(Local flag, Label to) {
    load(flag);
    out.visitJumpInsn(IFEQ, to);
  }

  /** Jumps if an object is null. */
  public void jumpIfNull(Local object, Label to) {
    load(object);
    out.visitJumpInsn(IFNULL, to);
  }

  /**
   * Emits an else branch: jumps to {@code done}, then binds the label and emits the branch there.
   * Emits nothing if no code has jumped to the label.
   */
  public void otherwise(Label label, Label done, Consumer<Code> code) {
    if (hasJumpedTo(label)) {
      jump(done);
      place(label);
      code.accept(this);
    }
  }

  /**
   * Emits the code, and returns a flag that is true if it falls through and false if it jumps to
   * the label that it is given.
   */
  public Local succeeds(Consumer<Label> code) {
    Local result = variable(boolean.class);
    Label failed = new Label();
    code.accept(failed);
    assign(result, number(true));
    place(failed);
    return result;
  }

  /**
   * Emits a for loop over the ints from {@code from} up to, but excluding, {@code to}. The body
   * receives the counter and a label that acts as {@code continue}.
   */
  public void count(Local from, Local to, BiConsumer<Local, Label> body) {
    load(from);
    Local counter = pop(int.class);
    Label test = new Label();
    Label next = new Label();
    Label done = new Label();
    place(test);
    load(counter);
    load(to);
    out.visitJumpInsn(IF_ICMPGE, done);
    body.accept(counter, next);
    place(next);
    increment(counter);
    jump(test);
    place(done);
  }

  public void increment(Local counter) {
    out.visitIincInsn(counter.index(), 1);
  }

  boolean hasJumpedTo(Label label) {
    return out.targets.contains(label);
  }

  /**
   * Emits a switch that runs the case at this index, or does nothing if the index is out of range.
   */
  public void choose(Local number, List<Runnable> cases) {
    Label[] labels = Stream.generate(Label::new).limit(cases.size()).toArray(Label[]::new);
    Label done = new Label();
    if (labels.length > 0) {
      load(number);
      out.visitTableSwitchInsn(0, labels.length - 1, done, labels);
    }
    for (int i = 0; i < labels.length; i++) {
      int mark = mark();
      place(labels[i]);
      cases.get(i).run();
      jump(done);
      nextIndex = mark;
    }
    place(done);
  }

  public void returnFlag(Local flag) {
    load(flag);
    out.visitInsn(IRETURN);
  }

  /**
   * Returns the JVM instruction for an operation on operands of this type, or null if it needs a
   * call to {@link Maths}.
   */
  private static @Nullable Instruction instruction(String name, Class<?> type) {
    return switch (name) {
      case "add" -> new Instruction(opcode(type, Opcodes.IADD), type);
      case "subtract" -> new Instruction(opcode(type, Opcodes.ISUB), type);
      case "multiply" -> new Instruction(opcode(type, Opcodes.IMUL), type);
      case "negate" -> new Instruction(opcode(type, Opcodes.INEG), type);
      case "divide" -> new Instruction(Opcodes.DDIV, double.class);
      case "widen" -> new Instruction(Opcodes.L2D, double.class);
      case "lowHalf" -> new Instruction(Opcodes.L2I, int.class);
      case "truncate" -> new Instruction(Opcodes.D2L, long.class);
      default -> null;
    };
  }

  /** The JVM's instruction for an operation, and the type of its result. */
  private record Instruction(int opcode, Class<?> result) {}
}
