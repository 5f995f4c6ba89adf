package dev.orrery.ecs.internal.values;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Tells a record that takes any values from one whose constructor has code of its own. */
final class RecordConstructors {
  /** Kotlin checks for nulls, which a field that is not optional never holds. */
  private static final String NULL_CHECKS = "kotlin/jvm/internal/Intrinsics";

  private RecordConstructors() {}

  /** Whether the constructor does nothing but assign fields. False if that cannot be found out. */
  static boolean onlyAssigns(Constructor<?> constructor) {
    Class<?> type = constructor.getDeclaringClass();
    String descriptor = org.objectweb.asm.Type.getConstructorDescriptor(constructor);
    String file = "/" + type.getName().replace('.', '/') + ".class";
    try (InputStream in = type.getResourceAsStream(file)) {
      if (in == null) {
        return false;
      }
      // A refusal needs a call other than to the superclass, or an instruction that throws.
      boolean[] plain = {true};
      String parent = type.isRecord() ? "java/lang/Record" : "java/lang/Object";
      MethodVisitor body =
          new MethodVisitor(Opcodes.ASM9) {
            @Override
            public void visitMethodInsn(
                int opcode, String owner, String name, String types, boolean face) {
              plain[0] &=
                  owner.equals(NULL_CHECKS) || (name.equals("<init>") && owner.equals(parent));
            }

            @Override
            public void visitInsn(int opcode) {
              plain[0] &= opcode == Opcodes.RETURN;
            }
          };
      ClassVisitor finder =
          new ClassVisitor(Opcodes.ASM9) {
            @Override
            public @Nullable MethodVisitor visitMethod(
                int access, String name, String types, String signature, String[] thrown) {
              return name.equals("<init>") && types.equals(descriptor) ? body : null;
            }
          };
      new ClassReader(in).accept(finder, ClassReader.SKIP_DEBUG);
      return plain[0];
    } catch (IOException | IllegalArgumentException unreadable) {
      return false;
    }
  }
}
