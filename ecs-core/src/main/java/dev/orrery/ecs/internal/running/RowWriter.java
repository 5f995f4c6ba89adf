package dev.orrery.ecs.internal.running;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.RETURN;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Row;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.values.Assembler;
import dev.orrery.ecs.internal.values.Binding;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.objectweb.asm.Label;

/**
 * The {@link Row} of an update loop. Each loop has a generated subclass, and makes one for every
 * entity. The JIT compiler inlines {@code set}, sees the class of its argument, and allocates
 * neither.
 */
abstract class RowWriter implements Row {
  private static final int THIS = 0;
  private static final int VALUE = 1;
  private static final String SET = "(" + Assembler.OBJECT + ")V";

  private final Targets targets;

  /** -1 once the callback has returned. */
  int row;

  RowWriter(Targets targets, int row) {
    this.targets = targets;
    this.row = row;
  }

  final Targets targets() {
    if (row < 0) {
      throw new IllegalStateException(
          "Cannot use a row after its callback. Keep its entity instead.");
    }
    return targets;
  }

  @Override
  public final Entity getEntity() {
    targets().hint.row = row;
    return new Entity(targets.table.ids[row]);
  }

  /** Generates a subclass that sets these components, and returns its constructor. */
  static MethodHandle generate(List<Class<?>> classes, List<Binding> bindings) {
    Assembler assembler = new Assembler(MethodHandles.lookup());
    // With a method for each component, all stay small enough to be inlined.
    Assembler.Body set = assembler.method("set", SET, VALUE + 1);
    for (int i = 0; i < classes.size(); i++) {
      Label next = new Label();
      set.pushIsInstance(classes.get(i), VALUE);
      set.code.visitJumpInsn(IFEQ, next);
      set.code.visitVarInsn(ALOAD, THIS);
      set.code.visitVarInsn(ALOAD, VALUE);
      set.callOwn("set" + i, SET);
      set.code.visitInsn(RETURN);
      set.code.visitLabel(next);
      generateSetter(assembler.method("set" + i, SET, VALUE + 1), i, bindings.get(i));
    }
    pushTargets(set);
    set.code.visitVarInsn(ALOAD, VALUE);
    set.call(Targets.class, "refuse", void.class, Object.class);
    set.end(RETURN);
    try {
      return MethodHandles.lookup()
          .unreflectConstructor(assembler.define(Targets.class, int.class));
    } catch (IllegalAccessException e) {
      throw new LinkageError("Cannot make a row", e);
    }
  }

  private static void generateSetter(Assembler.Body body, int index, Binding binding) {
    pushTargets(body);
    int targets = body.store(Object.class);
    body.code.visitVarInsn(ALOAD, THIS);
    body.getField(RowWriter.class, "row", int.class);
    int row = body.store(int.class);
    body.code.visitVarInsn(ALOAD, targets);
    body.getField(Targets.class, "columns", Column[].class);
    body.pushElement(body.store(Object.class), index);
    int column = body.store(Object.class);
    Targets.store(
        body,
        targets,
        index,
        binding,
        () -> Loops.hoistArrays(body, column, binding),
        column,
        row,
        VALUE);
    body.end(RETURN);
  }

  private static void pushTargets(Assembler.Body body) {
    body.code.visitVarInsn(ALOAD, THIS);
    body.call(RowWriter.class, "targets", Targets.class);
  }
}
