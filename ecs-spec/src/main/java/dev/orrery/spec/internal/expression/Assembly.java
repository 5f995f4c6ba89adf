package dev.orrery.spec.internal.expression;

import static org.objectweb.asm.Opcodes.*;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * The class of one {@link Program} as it is being written.
 *
 * <p>Every literal, name and handle is a field that the constructor fills, so the bytes hold no
 * user's text. Programs that differ only in those share one hidden class, which is unloaded once
 * the cache and its last instance have let go of it. Only the size of a space that wraps is in the
 * code.
 */
final class Assembly {
  static final String PARENT = Type.getInternalName(Program.class);
  static final String NAME = PARENT + "$Generated";

  private static final int CACHED_BYTES = 2 << 20;
  private static final Cache<ByteBuffer, Constructor<?>> CLASSES =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHED_BYTES)
          .<ByteBuffer, Constructor<?>>weigher((bytes, constructor) -> bytes.capacity())
          .build();

  private final ClassWriter writer =
      new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
        @Override
        protected String getCommonSuperClass(String a, String b) {
          return "java/lang/Object";
        }
      };
  private final List<Object> constants = new ArrayList<>();
  private final List<Class<?>> constantTypes = new ArrayList<>();
  private final IdentityHashMap<Object, Integer> handles = new IdentityHashMap<>();

  Assembly() {
    writer.visit(V17, ACC_FINAL | ACC_SUPER, NAME, null, PARENT, null);
  }

  MethodVisitor method(String name, String descriptor) {
    return writer.visitMethod(0, name, descriptor, null, null);
  }

  void field(String name, Class<?> type) {
    writer.visitField(ACC_PRIVATE, name, type.descriptorString(), null, null);
  }

  /** The name of the field that holds this value. */
  String constant(Object value, Class<?> type) {
    // Literals get a field each, or two that happen to be equal would change the class.
    boolean literal = type.isPrimitive() || type == Object.class;
    Integer known = literal ? null : handles.putIfAbsent(value, constants.size());
    if (known != null) {
      return "c" + known;
    }
    field("c" + constants.size(), type);
    constants.add(value);
    constantTypes.add(type);
    return "c" + (constants.size() - 1);
  }

  Program instantiate() {
    Code code = new Code(this, "<init>", "([Ljava/lang/Object;)V", 2);
    code.out.visitVarInsn(ALOAD, 0);
    code.out.visitMethodInsn(INVOKESPECIAL, PARENT, "<init>", "()V", false);
    for (int i = 0; i < constants.size(); i++) {
      code.out.visitVarInsn(ALOAD, 0);
      code.out.visitVarInsn(ALOAD, 1);
      code.out.visitLdcInsn(i);
      code.out.visitInsn(AALOAD);
      code.castTop(constantTypes.get(i));
      code.out.visitFieldInsn(PUTFIELD, NAME, "c" + i, constantTypes.get(i).descriptorString());
    }
    code.out.visitInsn(RETURN);
    code.end();
    byte[] bytes = writer.toByteArray();
    try {
      Object values = constants.toArray();
      return (Program)
          CLASSES.get(ByteBuffer.wrap(bytes), key -> define(bytes)).newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot instantiate a compiled expression", e);
    }
  }

  private static Constructor<?> define(byte[] bytes) {
    try {
      return MethodHandles.lookup()
          .defineHiddenClass(bytes, true)
          .lookupClass()
          .getDeclaredConstructor(Object[].class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot define a compiled expression", e);
    }
  }
}
