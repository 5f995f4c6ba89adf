package dev.orrery.ecs;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.L2I;
import static org.objectweb.asm.Opcodes.LLOAD;

import java.lang.reflect.Constructor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * Generates the subclass of {@link Store} for one {@link Binding}. A call of {@code get} then has
 * one receiver however many components there are, so it is inlined and its record is not allocated.
 */
final class Stores {
  private static final String STORE = Assembler.PACKAGE + "Store";
  private static final String STRAND = Assembler.PACKAGE + "Strand";
  private static final String ENTITY = Assembler.PACKAGE + "Entity";

  private Stores() {}

  static Constructor<?> generate(Binding binding) {
    Assembler assembler = new Assembler(Store.class);
    writeGetter(assembler, binding, "get", true);
    writeGetter(assembler, binding, "getOrNull", false);
    return assembler.define(Store.Origin.class);
  }

  private static void writeGetter(
      Assembler assembler, Binding binding, String name, boolean required) {
    Assembler.Body body = assembler.method(name, "(L" + ENTITY + ";)" + Assembler.OBJECT, 2);
    MethodVisitor code = body.code;
    code.visitVarInsn(ALOAD, 1);
    code.visitMethodInsn(INVOKEVIRTUAL, ENTITY, "id", "()J", false);
    int id = body.store(long.class);
    int location = call(body, "locate", id, long.class);
    code.visitVarInsn(ALOAD, 0);
    code.visitMethodInsn(INVOKEVIRTUAL, STORE, "strands", "()[L" + STRAND + ";", false);
    int strands = body.store(Object.class);
    code.visitVarInsn(LLOAD, location);
    code.visitInsn(L2I);
    int row = body.store(int.class);

    Label missing = new Label();
    int[] arrays = new int[binding.take.size()];
    if (arrays.length == 0) {
      code.visitVarInsn(ILOAD, call(body, "isTagged", location, boolean.class));
    } else {
      pushStrand(code, strands, 0);
      code.visitVarInsn(LLOAD, location);
      code.visitMethodInsn(INVOKEVIRTUAL, STRAND, "contains", "(J)Z", false);
    }
    code.visitJumpInsn(IFEQ, missing);
    for (int leaf = 0; leaf < arrays.length; leaf++) {
      Class<?> element = binding.type.leaves[leaf].width.element;
      pushStrand(code, strands, leaf);
      code.visitFieldInsn(GETFIELD, STRAND, "arrays", "[" + Assembler.OBJECT);
      code.visitTypeInsn(CHECKCAST, element.arrayType().arrayType().descriptorString());
      code.visitVarInsn(LLOAD, location);
      code.visitMethodInsn(INVOKESTATIC, Assembler.PACKAGE + "Locations", "table", "(J)I", false);
      code.visitInsn(AALOAD);
      arrays[leaf] = body.store(Object.class);
    }
    body.makeValue(binding, arrays, row);
    require(body, required, id);
    code.visitInsn(ARETURN);
    code.visitLabel(missing);
    code.visitInsn(ACONST_NULL);
    require(body, required, id);
    body.end(ARETURN);
  }

  private static void pushStrand(MethodVisitor code, int strands, int leaf) {
    code.visitVarInsn(ALOAD, strands);
    code.visitLdcInsn(leaf);
    code.visitInsn(AALOAD);
  }

  private static int call(Assembler.Body body, String method, int argument, Class<?> result) {
    body.code.visitVarInsn(ALOAD, 0);
    body.code.visitVarInsn(LLOAD, argument);
    body.code.visitMethodInsn(
        INVOKEVIRTUAL, STORE, method, "(J)" + result.descriptorString(), false);
    return body.store(result);
  }

  private static void require(Assembler.Body body, boolean required, int id) {
    if (required) {
      int value = body.store(Object.class);
      body.code.visitVarInsn(ALOAD, 0);
      body.code.visitVarInsn(ALOAD, value);
      body.code.visitVarInsn(LLOAD, id);
      String descriptor = "(" + Assembler.OBJECT + "J)" + Assembler.OBJECT;
      body.code.visitMethodInsn(INVOKEVIRTUAL, STORE, "required", descriptor, false);
    }
  }
}
