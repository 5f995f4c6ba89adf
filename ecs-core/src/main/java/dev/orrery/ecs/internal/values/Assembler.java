package dev.orrery.ecs.internal.values;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Writes a hidden class that moves values between Java objects and leaf arrays. Method handles
 * become static final fields, which the JIT compiler treats as constants. The class holds no state
 * of any world, and is unloaded once nothing uses it.
 */
public final class Assembler {
  public static final String OBJECT = "Ljava/lang/Object;";

  /** More than the JIT compiler inlines of one method. */
  private static final int PADDING_BYTES = 1024;

  private static final String HANDLE = "java/lang/invoke/MethodHandle";
  private static final String HANDLES = "java/lang/invoke/MethodHandles";
  private static final String LOOKUP = "Ljava/lang/invoke/MethodHandles$Lookup;";

  private static final MethodHandle IS_INSTANCE =
      Bindings.find(Assembler.class, "isInstance", boolean.class, Class.class, Object.class);

  private final ClassWriter writer =
      new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
        @Override
        protected String getCommonSuperClass(String a, String b) {
          return "java/lang/Object";
        }
      };
  private final MethodHandles.Lookup host;
  private final String name;
  private final String parent;
  private final List<MethodHandle> constants = new ArrayList<>();

  /** Begins a subclass of the class whose lookup this is, in the same package. */
  public Assembler(MethodHandles.Lookup host) {
    this.host = host;
    this.parent = nameOf(host.lookupClass());
    this.name = this.parent + "$Generated";
    writer.visit(V17, ACC_PUBLIC | ACC_FINAL | ACC_SUPER, name, null, this.parent, null);
  }

  /** The name by which bytecode knows a class. */
  public static String nameOf(Class<?> type) {
    return Type.getInternalName(type);
  }

  /** How many local slots a value takes. */
  public static int slotsOf(Class<?> type) {
    return Type.getType(type).getSize();
  }

  /** Begins a method whose {@code this} and parameters take {@code slots} local slots. */
  public Body method(String method, String descriptor, int slots) {
    return new Body(writer.visitMethod(ACC_PUBLIC, method, descriptor, null, null), slots);
  }

  /** Overrides a method of the parent with one that only calls it, and is never inlined. */
  public void overrideWithoutInlining(Method method) {
    String descriptor = Type.getMethodDescriptor(method);
    Body body =
        method(method.getName(), descriptor, Type.getArgumentsAndReturnSizes(descriptor) >> 2);
    body.preventInlining();
    body.code.visitVarInsn(ALOAD, 0);
    int slot = 1;
    for (Type parameter : Type.getArgumentTypes(method)) {
      body.code.visitVarInsn(parameter.getOpcode(ILOAD), slot);
      slot += parameter.getSize();
    }
    body.code.visitMethodInsn(INVOKESPECIAL, parent, method.getName(), descriptor, false);
    body.end(Type.getReturnType(method).getOpcode(IRETURN));
  }

  /** Defines the class and makes its one instance. */
  public Object instantiate() {
    try {
      return define().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot make a " + name, e);
    }
  }

  /**
   * Defines the class, with a constructor that hands its arguments, of one slot each, to its
   * parent's.
   */
  public Constructor<?> define(Class<?>... parameters) {
    String signature = MethodType.methodType(void.class, parameters).descriptorString();
    Body constructor = method("<init>", signature, 1 + parameters.length);
    constructor.code.visitVarInsn(ALOAD, 0);
    for (int i = 0; i < parameters.length; i++) {
      constructor.code.visitVarInsn(opcode(parameters[i], ILOAD), 1 + i);
    }
    constructor.code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", signature, false);
    constructor.end(RETURN);

    Body statics = new Body(writer.visitMethod(ACC_STATIC, "<clinit>", "()V", null, null), 0);
    for (int i = 0; i < constants.size(); i++) {
      writer.visitField(ACC_STATIC | ACC_FINAL, "handle" + i, "L" + HANDLE + ";", null, null);
      statics.code.visitMethodInsn(INVOKESTATIC, HANDLES, "lookup", "()" + LOOKUP, false);
      statics.code.visitLdcInsn("_");
      statics.code.visitLdcInsn(Type.getObjectType(HANDLE));
      statics.code.visitLdcInsn(i);
      String descriptor = "(" + LOOKUP + "Ljava/lang/String;Ljava/lang/Class;I)" + OBJECT;
      statics.code.visitMethodInsn(INVOKESTATIC, HANDLES, "classDataAt", descriptor, false);
      statics.code.visitTypeInsn(CHECKCAST, HANDLE);
      statics.code.visitFieldInsn(PUTSTATIC, name, "handle" + i, "L" + HANDLE + ";");
    }
    statics.end(RETURN);
    try {
      return host.defineHiddenClassWithClassData(writer.toByteArray(), List.copyOf(constants), true)
          .lookupClass()
          .getDeclaredConstructor(parameters);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot define " + name, e);
    }
  }

  /** The code of one method. Arrays and values live in local slots, one for each leaf. */
  public final class Body {
    public final MethodVisitor code;
    private int nextSlot;

    private Body(MethodVisitor code, int slots) {
      this.code = code;
      this.nextSlot = slots;
      code.visitCode();
    }

    /** Makes the method too long to be inlined into its callers, at no cost when it runs. */
    public void preventInlining() {
      for (int i = 0; i < PADDING_BYTES; i++) {
        code.visitInsn(NOP);
      }
    }

    /** Calls a method of the object that lies on the stack below the arguments. */
    public void call(Class<?> owner, String method, Class<?> result, Class<?>... parameters) {
      String descriptor = MethodType.methodType(result, parameters).descriptorString();
      code.visitMethodInsn(INVOKEVIRTUAL, nameOf(owner), method, descriptor, false);
    }

    /** The same for a method of the class that is being written. */
    public void callOwn(String method, String descriptor) {
      code.visitMethodInsn(INVOKEVIRTUAL, name, method, descriptor, false);
    }

    /** Replaces the object on the stack with one of its fields. */
    public void getField(Class<?> owner, String field, Class<?> type) {
      code.visitFieldInsn(GETFIELD, nameOf(owner), field, type.descriptorString());
    }

    /** Pops a value into a new local slot. */
    public int store(Class<?> type) {
      int slot = nextSlot;
      nextSlot += slotsOf(type);
      code.visitVarInsn(opcode(type, ISTORE), slot);
      return slot;
    }

    /** Copies each array of the {@code Object[]} in {@code source} to a slot of its own. */
    public int[] hoistArrays(Binding binding, int source) {
      int[] arrays = new int[binding.take.size()];
      for (int i = 0; i < arrays.length; i++) {
        arrays[i] = hoistArray(element(binding, i), source, i);
      }
      return arrays;
    }

    public void pushElement(int array, int index) {
      code.visitVarInsn(ALOAD, array);
      code.visitLdcInsn(index);
      code.visitInsn(AALOAD);
    }

    public int hoistArray(Class<?> element, int source, int index) {
      pushElement(source, index);
      code.visitTypeInsn(CHECKCAST, element.arrayType().descriptorString());
      return store(Object.class);
    }

    /** Pushes the value that a row holds. */
    public void makeValue(Binding binding, int[] arrays, int row) {
      invoke(
          binding.make,
          () -> {
            for (int i = 0; i < arrays.length; i++) {
              loadCell(element(binding, i), arrays[i], row);
            }
          });
    }

    /** Pushes the value whose leaves are in these slots. */
    public void makeValue(Binding binding, int[] leaves) {
      invoke(binding.make, () -> pushLeaves(binding, leaves));
    }

    public void pushLeaves(Binding binding, int[] leaves) {
      for (int i = 0; i < leaves.length; i++) {
        code.visitVarInsn(opcode(element(binding, i), ILOAD), leaves[i]);
      }
    }

    /** Takes a value apart. Whatever throws does so here, before any leaf is stored. */
    public int[] takeLeaves(Binding binding, int value) {
      int[] leaves = new int[binding.take.size()];
      for (int i = 0; i < leaves.length; i++) {
        invoke(binding.take.get(i), () -> code.visitVarInsn(ALOAD, value));
        leaves[i] = store(element(binding, i));
      }
      return leaves;
    }

    public void storeLeaves(Binding binding, int[] arrays, int row, int[] leaves) {
      for (int i = 0; i < leaves.length; i++) {
        storeCell(element(binding, i), arrays[i], row, leaves[i]);
      }
    }

    public void storeCell(Class<?> element, int array, int row, int value) {
      code.visitVarInsn(ALOAD, array);
      code.visitVarInsn(ILOAD, row);
      code.visitVarInsn(opcode(element, ILOAD), value);
      code.visitInsn(opcode(element, IASTORE));
    }

    public void loadCell(Class<?> element, int array, int row) {
      code.visitVarInsn(ALOAD, array);
      code.visitVarInsn(ILOAD, row);
      code.visitInsn(opcode(element, IALOAD));
    }

    public void end(int returnOpcode) {
      code.visitInsn(returnOpcode);
      code.visitMaxs(0, 0);
      code.visitEnd();
    }

    /**
     * Pushes whether a slot holds an instance of a class, which this code need not be able to name.
     */
    public void pushIsInstance(Class<?> type, int value) {
      invoke(IS_INSTANCE.bindTo(type), () -> code.visitVarInsn(ALOAD, value));
    }

    /** Calls a handle. Whatever objects it takes and gives are of the class {@code Object}. */
    public void invoke(MethodHandle handle, Runnable pushArguments) {
      MethodHandle erased = handle.asType(handle.type().erase());
      code.visitFieldInsn(GETSTATIC, name, "handle" + constants.size(), "L" + HANDLE + ";");
      constants.add(erased);
      pushArguments.run();
      code.visitMethodInsn(
          INVOKEVIRTUAL, HANDLE, "invokeExact", erased.type().descriptorString(), false);
    }
  }

  static boolean isInstance(Class<?> type, @Nullable Object value) {
    return type.isInstance(value);
  }

  private static Class<?> element(Binding binding, int leaf) {
    return binding.type.leaves[leaf].width.element;
  }

  private static int opcode(Class<?> type, int intOpcode) {
    return Type.getType(type).getOpcode(intOpcode);
  }
}
