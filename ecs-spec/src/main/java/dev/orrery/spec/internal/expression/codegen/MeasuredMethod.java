package dev.orrery.spec.internal.expression.codegen;

import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * An ASM method visitor that passes instructions on, while estimating their size in bytes and
 * recording jump targets.
 */
public final class MeasuredMethod extends MethodVisitor {
  final Set<Label> targets = new HashSet<>();
  public int bytes;

  MeasuredMethod(MethodVisitor method) {
    super(Opcodes.ASM9, method);
  }

  @Override
  public void visitInsn(int opcode) {
    bytes++;
    super.visitInsn(opcode);
  }

  @Override
  public void visitVarInsn(int opcode, int index) {
    bytes += index < 256 ? 2 : 4;
    super.visitVarInsn(opcode, index);
  }

  @Override
  public void visitLdcInsn(Object value) {
    bytes += 3;
    super.visitLdcInsn(value);
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    bytes += 3;
    super.visitTypeInsn(opcode, type);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    bytes += 3;
    super.visitFieldInsn(opcode, owner, name, descriptor);
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean ofInterface) {
    bytes += ofInterface ? 5 : 3;
    super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
  }

  @Override
  public void visitJumpInsn(int opcode, Label label) {
    bytes += 3;
    targets.add(label);
    super.visitJumpInsn(opcode, label);
  }
}
