package dev.orrery.ecs;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.IALOAD;
import static org.objectweb.asm.Opcodes.IASTORE;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * Writes a hidden class that moves values between Java objects and leaf arrays. Method handles
 * become static final fields, which the JIT compiler treats as constants. The class holds no state
 * of any world, and is unloaded once nothing uses it.
 */
final class Assembler {
  static final String PACKAGE = "dev/orrery/ecs/";
  static final String OBJECT = "Ljava/lang/Object;";
  private static final String HANDLE = "java/lang/invoke/MethodHandle";
  private static final String HANDLES = "java/lang/invoke/MethodHandles";
  private static final String LOOKUP = "Ljava/lang/invoke/MethodHandles$Lookup;";

  private final ClassWriter writer =
      new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
        @Override
        protected String getCommonSuperClass(String a, String b) {
          return "java/lang/Object";
        }
      };
  private final String name;
  private final String parent;
  private final List<MethodHandle> constants = new ArrayList<>();

  Assembler(Class<?> parent) {
    this.parent = org.objectweb.asm.Type.getInternalName(parent);
    this.name = this.parent + "$Generated";
    writer.visit(V17, ACC_FINAL | ACC_SUPER, name, null, this.parent, null);
  }

  /** Begins a method whose {@code this} and parameters take {@code slots} local slots. */
  Body method(String method, String descriptor, int slots) {
    return new Body(writer.visitMethod(ACC_PUBLIC, method, descriptor, null, null), slots);
  }

  /** Defines the class and makes its one instance. */
  Object instantiate() {
    try {
      return define().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot make a " + name, e);
    }
  }

  /** Defines the class, with a constructor that hands these objects to its parent's. */
  Constructor<?> define(Class<?>... parameters) {
    String signature = MethodType.methodType(void.class, parameters).descriptorString();
    Body constructor = method("<init>", signature, 1 + parameters.length);
    for (int slot = 0; slot <= parameters.length; slot++) {
      constructor.code.visitVarInsn(ALOAD, slot);
    }
    constructor.code.visitMethodInsn(INVOKESPECIAL, parent, "<init>", signature, false);
    constructor.end(RETURN);

    Body statics = new Body(writer.visitMethod(ACC_STATIC, "<clinit>", "()V", null, null), 0);
    for (int i = 0; i < constants.size(); i++) {
      writer.visitField(ACC_STATIC | ACC_FINAL, "handle" + i, "L" + HANDLE + ";", null, null);
      statics.code.visitMethodInsn(INVOKESTATIC, HANDLES, "lookup", "()" + LOOKUP, false);
      statics.code.visitLdcInsn("_");
      statics.code.visitLdcInsn(org.objectweb.asm.Type.getObjectType(HANDLE));
      statics.code.visitLdcInsn(i);
      String descriptor = "(" + LOOKUP + "Ljava/lang/String;Ljava/lang/Class;I)" + OBJECT;
      statics.code.visitMethodInsn(INVOKESTATIC, HANDLES, "classDataAt", descriptor, false);
      statics.code.visitTypeInsn(CHECKCAST, HANDLE);
      statics.code.visitFieldInsn(PUTSTATIC, name, "handle" + i, "L" + HANDLE + ";");
    }
    statics.end(RETURN);
    try {
      return MethodHandles.lookup()
          .defineHiddenClassWithClassData(writer.toByteArray(), List.copyOf(constants), true)
          .lookupClass()
          .getDeclaredConstructor(parameters);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot define " + name, e);
    }
  }

  /** The code of one method. Arrays and values live in local slots, one for each leaf. */
  final class Body {
    final MethodVisitor code;
    private int nextSlot;

    private Body(MethodVisitor code, int slots) {
      this.code = code;
      this.nextSlot = slots;
      code.visitCode();
    }

    /** Pops a value into a new local slot. */
    int store(Class<?> type) {
      int slot = nextSlot;
      nextSlot += org.objectweb.asm.Type.getType(type).getSize();
      code.visitVarInsn(opcode(type, ISTORE), slot);
      return slot;
    }

    /** Copies each array of the {@code Object[]} in {@code source} to a slot of its own. */
    int[] hoistArrays(Binding binding, int source) {
      int[] arrays = new int[binding.take.size()];
      for (int i = 0; i < arrays.length; i++) {
        arrays[i] = hoistArray(element(binding, i), source, i);
      }
      return arrays;
    }

    int hoistArray(Class<?> element, int source, int index) {
      code.visitVarInsn(ALOAD, source);
      code.visitLdcInsn(index);
      code.visitInsn(AALOAD);
      code.visitTypeInsn(CHECKCAST, element.arrayType().descriptorString());
      return store(Object.class);
    }

    /** Pushes the value that a row holds. */
    void makeValue(Binding binding, int[] arrays, int row) {
      invoke(
          binding.make,
          () -> {
            for (int i = 0; i < arrays.length; i++) {
              loadCell(element(binding, i), arrays[i], row);
            }
          });
    }

    /** Takes a value apart. Whatever throws does so here, before any leaf is stored. */
    int[] takeLeaves(Binding binding, int value) {
      int[] leaves = new int[binding.take.size()];
      for (int i = 0; i < leaves.length; i++) {
        invoke(binding.take.get(i), () -> code.visitVarInsn(ALOAD, value));
        leaves[i] = store(element(binding, i));
      }
      return leaves;
    }

    void jumpIfChanged(Binding binding, int[] arrays, int row, int[] leaves, Label changed) {
      for (int i = 0; i < leaves.length; i++) {
        Class<?> element = element(binding, i);
        loadCell(element, arrays[i], row);
        code.visitVarInsn(opcode(element, ILOAD), leaves[i]);
        code.visitMethodInsn(
            INVOKESTATIC,
            PACKAGE + "Leaves",
            binding.type.leaves[i].isOpaque() || element == double.class || element == float.class
                ? "identical"
                : "same",
            MethodType.methodType(boolean.class, element, element).descriptorString(),
            false);
        code.visitJumpInsn(IFEQ, changed);
      }
    }

    void storeLeaves(Binding binding, int[] arrays, int row, int[] leaves) {
      for (int i = 0; i < leaves.length; i++) {
        storeCell(element(binding, i), arrays[i], row, leaves[i]);
      }
    }

    void storeCell(Class<?> element, int array, int row, int value) {
      code.visitVarInsn(ALOAD, array);
      code.visitVarInsn(ILOAD, row);
      code.visitVarInsn(opcode(element, ILOAD), value);
      code.visitInsn(opcode(element, IASTORE));
    }

    void loadCell(Class<?> element, int array, int row) {
      code.visitVarInsn(ALOAD, array);
      code.visitVarInsn(ILOAD, row);
      code.visitInsn(opcode(element, IALOAD));
    }

    void end(int returnOpcode) {
      code.visitInsn(returnOpcode);
      code.visitMaxs(0, 0);
      code.visitEnd();
    }

    private void invoke(MethodHandle handle, Runnable pushArguments) {
      MethodHandle erased = handle.asType(handle.type().erase());
      code.visitFieldInsn(GETSTATIC, name, "handle" + constants.size(), "L" + HANDLE + ";");
      constants.add(erased);
      pushArguments.run();
      code.visitMethodInsn(
          INVOKEVIRTUAL, HANDLE, "invokeExact", erased.type().descriptorString(), false);
    }
  }

  private static Class<?> element(Binding binding, int leaf) {
    return binding.type.leaves[leaf].width.element;
  }

  private static int opcode(Class<?> type, int intOpcode) {
    return org.objectweb.asm.Type.getType(type).getOpcode(intOpcode);
  }
}
