package dev.orrery.spec.internal.expression.codegen;

import static org.objectweb.asm.Opcodes.*;
import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.orrery.spec.internal.expression.runtime.Program;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Builds and loads the generated subclass of {@link Program}.
 *
 * <p>Every literal, name and runtime object is a field that the constructor fills, so the bytecode
 * contains no text from the user. Programs that differ only in those values have identical bytecode
 * and share one cached hidden class. The class can be unloaded once it has left the cache and has
 * no instances. The exception is the size of the space, which is compiled in as a constant for
 * wrapping and for cell arithmetic.
 */
public final class ProgramClass {
  static final String PARENT = Type.getInternalName(Program.class);
  static final String NAME = Type.getInternalName(ProgramClass.class) + "$Generated";

  private static final int CACHED_BYTES = 2 << 20;
  private static final Cache<ByteBuffer, Constructor<?>> CLASSES =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(CACHED_BYTES)
          .<ByteBuffer, Constructor<?>>weigher((bytes, constructor) -> bytes.capacity())
          .build();

  public final MethodSplitter splits;

  /**
   * Writes no stack map frames. Computing them takes longer than everything else, so it is done
   * only on a cache miss.
   */
  private final ClassWriter writer = new ClassWriter(0);

  private final Set<String> fields = new HashSet<>();
  private int names;
  private final List<Object> constants = new ArrayList<>();
  private final List<Class<?>> constantTypes = new ArrayList<>();
  private final IdentityHashMap<Object, Integer> handles = new IdentityHashMap<>();

  public ProgramClass(MethodSplitter splits) {
    this.splits = splits;
    writer.visit(V17, ACC_FINAL | ACC_SUPER, NAME, null, PARENT, null);
  }

  public MethodVisitor method(String name, String descriptor) {
    return writer.visitMethod(Opcodes.ACC_PUBLIC, name, descriptor, null, null);
  }

  /** Emits a method that takes no arguments and returns a boolean. */
  public void method(String name, Consumer<Code> body) {
    Code code = new Code(this, name, "()Z", 1);
    body.accept(code);
    code.end();
  }

  /** Declares a field, unless it is already declared. */
  public void field(String name, Class<?> type) {
    if (fields.add(name)) {
      writer.visitField(ACC_PRIVATE, name, type.descriptorString(), null, null);
    }
  }

  /** A name that no other method or field has. */
  public String newName(String prefix) {
    return prefix + names++;
  }

  /** Returns the name of a field that the constructor sets to this value. */
  public String constant(Object value, Class<?> type) {
    // Each literal gets its own field. Otherwise the bytecode would depend on whether two literals
    // happen to be equal.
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

  public Program instantiate() {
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
          .defineHiddenClass(withFrames(bytes), true)
          .lookupClass()
          .getDeclaredConstructor(Object[].class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot define a compiled expression", e);
    }
  }

  private static byte[] withFrames(byte[] bytes) {
    ClassWriter framing =
        new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
          @Override
          protected String getCommonSuperClass(String a, String b) {
            return "java/lang/Object";
          }
        };
    new ClassReader(bytes).accept(framing, 0);
    return framing.toByteArray();
  }
}
