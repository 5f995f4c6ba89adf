package dev.orrery.ecs;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.IFNULL;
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
    int arrays = call(body, "arraysAt", location, Object[].class);
    code.visitVarInsn(LLOAD, location);
    code.visitInsn(L2I);
    int row = body.store(int.class);

    Label missing = new Label();
    code.visitVarInsn(ALOAD, arrays);
    code.visitJumpInsn(IFNULL, missing);
    body.makeValue(binding, body.hoistArrays(binding, arrays), row);
    require(body, required, id);
    code.visitInsn(ARETURN);
    code.visitLabel(missing);
    code.visitInsn(ACONST_NULL);
    require(body, required, id);
    body.end(ARETURN);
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
