package dev.orrery.spec.internal.expression;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Accessor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/**
 * Keeps out of a loop over entities what need not be in it. Values that cannot change are read
 * before it, and the arrays that hold the elements' numbers are looked up only when an element is
 * in another table than the last.
 *
 * <p>What the body reads is known only once it is written. So the loop jumps to code that stands
 * after it, and locals are set aside beforehand. Reads that find none left are made in the loop.
 */
final class Cursor {
  private static final int LOCALS = 24;

  /** That of no table, and not that of a dead entity either. */
  private static final int NO_TABLE = -2;

  private final Code code;
  private final @Nullable Cursor outer;
  private final Slot table;
  private final Label prepare = new Label();
  private final Label prepared = new Label();
  private final Label lookUp = new Label();
  private final Label lookedUp = new Label();
  private final Map<String, Slot> arrays = new HashMap<>();
  private final Map<String, Constant> constants = new HashMap<>();
  private final List<Runnable> preparations = new ArrayList<>();
  private final List<Runnable> lookUps = new ArrayList<>();
  private final int end;
  private int next;
  private @Nullable Slot location;

  private record Constant(Val value, Slot present) {}

  /** Comes just before the loop. */
  Cursor(Code code) {
    this.code = code;
    this.outer = code.cursor;
    code.load(code.number(NO_TABLE));
    this.table = code.pop(int.class);
    this.next = code.setAside(LOCALS);
    this.end = next + LOCALS;
    code.jump(prepare);
    code.place(prepared);
  }

  /** Begins the body. */
  void moveTo(Val entity) {
    location = entity.part(1);
    code.jumpUnless(code.call(Cursor.class, "isIn", location, table), lookUp);
    code.place(lookedUp);
    code.cursor = this;
  }

  /** Comes just after the loop, and ends with a jump to this label. */
  void close(Label done) {
    code.cursor = null;
    code.jump(done);
    code.place(prepare);
    preparations.forEach(Runnable::run);
    code.jump(prepared);
    code.place(lookUp);
    code.assign(table, code.call(Cursor.class, "tableOf", requireNonNull(location)));
    lookUps.forEach(Runnable::run);
    code.jump(lookedUp);
    code.cursor = outer;
  }

  static int tableOf(long location) {
    return (int) (location >> 32);
  }

  static boolean isIn(long location, int table) {
    return tableOf(location) == table;
  }

  static int rowOf(long location) {
    return (int) location;
  }

  /**
   * The value of an expression that neither draws nor spends, and is the same all through a turn.
   */
  static Val constant(Code code, String name, Expr expr, Label ifNull) {
    Cursor cursor = code.cursor;
    Constant constant = cursor == null ? null : cursor.constant(name, expr);
    if (constant == null) {
      return expr.emit(code, ifNull);
    }
    code.jumpUnless(constant.present, ifNull);
    return constant.value;
  }

  private @Nullable Constant constant(String name, Expr expr) {
    List<Class<?>> parts = expr.sort.kind().parts;
    if (!constants.containsKey(name) && next + 2 * parts.size() + 1 <= end) {
      Val value = new Val(expr.sort, parts.stream().map(this::take).toList());
      Slot present = take(boolean.class);
      constants.put(name, new Constant(value, present));
      preparations.add(
          () -> {
            code.assign(value, code.variable(expr.sort));
            code.assign(present, code.succeeds(no -> code.assign(value, expr.emit(code, no))));
          });
    }
    return constants.get(name);
  }

  /** Reads numbers of an entity, if it is the element of a loop and locals are left; else null. */
  static @Nullable Val read(Code code, Val entity, Located place, Label ifNull) {
    Cursor cursor = code.cursor;
    // Equal slots may be different variables, as the locals of finished steps are used again.
    while (cursor != null && !isSame(cursor.location, entity.part(1))) {
      cursor = cursor.outer;
    }
    return cursor == null || cursor.next + place.leaves().size() > cursor.end
        ? null
        : cursor.read(place, ifNull);
  }

  private static boolean isSame(@Nullable Object a, Object b) {
    return a == b;
  }

  private Val read(Located place, Label ifNull) {
    Slot row = code.call(Cursor.class, "rowOf", requireNonNull(location));
    List<Slot> parts = new ArrayList<>();
    for (String leaf : place.leaves()) {
      int field = place.field() + parts.size();
      Slot array = arrays.computeIfAbsent(leaf, unknown -> array(place, field));
      code.jumpIfNull(array, ifNull);
      parts.add(code.element(array, row));
    }
    return new Val(place.sort, parts);
  }

  private Slot array(Located place, int field) {
    Accessor accessor = requireNonNull(place.accessor);
    Slot array = take(place.sort.kind().parts.get(0).arrayType());
    preparations.add(() -> code.assign(array, code.variable(array.type())));
    lookUps.add(
        () -> {
          Slot at = requireNonNull(location);
          Slot found = code.call(code.handle(accessor), "arrayOf", at, code.number(field));
          code.assign(array, code.cast(found, array.type()));
        });
    return array;
  }

  private Slot take(Class<?> type) {
    Slot slot = new Slot(next, type);
    next += type == long.class || type == double.class ? 2 : 1;
    return slot;
  }
}
