package dev.orrery.ecs.internal.running;

import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.ILOAD;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.storage.Column;
import dev.orrery.ecs.internal.storage.RowHint;
import dev.orrery.ecs.internal.storage.Table;
import dev.orrery.ecs.internal.values.Assembler;
import dev.orrery.ecs.internal.values.Binding;
import dev.orrery.ecs.internal.values.Bindings;
import dev.orrery.ecs.internal.writes.ComponentHandle;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;

/**
 * Where the results of an update loop over one table go. Generated code uses its members by name.
 */
final class Targets {
  /** One for each written component; null where the table lacks it. */
  final @Nullable Column[] columns;

  final Table table;
  final RowHint hint;
  private final List<ComponentHandle<?>> handles;

  Targets(List<ComponentHandle<?>> handles, Table table, RowHint hint) {
    this.handles = handles;
    this.table = table;
    this.hint = hint;
    this.columns = new Column[handles.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = table.column(handles.get(i).definition());
    }
  }

  boolean isTracked() {
    for (Column column : columns) {
      if (column != null && column.tracker != null) {
        return true;
      }
    }
    return false;
  }

  /** Takes a result that the loop must not store in place. */
  void divert(int index, int row, @Nullable Object value) {
    Column column = columns[index];
    if (column == null) {
      handles.get(index).set(table.ids[row], value);
    } else {
      handles.get(index).update(column, row, value);
    }
  }

  void refuse(@Nullable Object value) {
    String name = Bindings.present("a component", value).getClass().getSimpleName();
    throw WorldException.invalid(
        "Cannot set %1$s through this row: its view does not write that. Add .writes(%1$s.class) to the view."
            .formatted(name));
  }

  /**
   * Writes the code that stores a result, or diverts it. A branch that is never taken is compiled
   * away, and with it the escape of the value.
   *
   * @param arrays gives the slots of the column's arrays, where it is known to be there
   */
  static void store(
      Assembler.Body body,
      int targets,
      int index,
      Binding binding,
      Supplier<int[]> arrays,
      int column,
      int row,
      int value) {
    MethodVisitor code = body.code;
    Label inPlace = new Label();
    Label diverted = new Label();
    Label done = new Label();
    code.visitVarInsn(ALOAD, value);
    code.visitJumpInsn(IFNULL, diverted);
    code.visitVarInsn(ALOAD, column);
    code.visitJumpInsn(IFNULL, diverted);
    code.visitVarInsn(ALOAD, column);
    body.getField(Column.class, "diversions", int.class);
    code.visitJumpInsn(IFEQ, inPlace);
    code.visitLabel(diverted);
    code.visitVarInsn(ALOAD, targets);
    code.visitLdcInsn(index);
    code.visitVarInsn(ILOAD, row);
    code.visitVarInsn(ALOAD, value);
    body.call(Targets.class, "divert", void.class, int.class, int.class, Object.class);
    code.visitJumpInsn(GOTO, done);
    code.visitLabel(inPlace);
    int[] leaves = body.takeLeaves(binding, value);
    body.storeLeaves(binding, arrays.get(), row, leaves);
    code.visitLabel(done);
  }
}
