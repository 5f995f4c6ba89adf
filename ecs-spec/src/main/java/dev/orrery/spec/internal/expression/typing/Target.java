package dev.orrery.spec.internal.expression.typing;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.internal.access.Accessor;
import dev.orrery.ecs.internal.access.FieldWriter;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TypeSpec;
import dev.orrery.spec.internal.expression.codegen.Code;
import dev.orrery.spec.internal.expression.codegen.Conversions;
import dev.orrery.spec.internal.expression.codegen.Local;
import dev.orrery.spec.internal.expression.codegen.LocatedExpr;
import dev.orrery.spec.internal.expression.codegen.Val;
import dev.orrery.spec.internal.expression.runtime.ResourceCell;
import dev.orrery.spec.internal.expression.syntax.Expression;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;

/** The type-checked left-hand side of an assignment: a component or resource, or a field of one. */
public final class Target {
  final LocatedExpr located;
  private final Unit unit;

  private final int field;

  Target(Unit unit, LocatedExpr located) {
    this.unit = unit;
    this.located = located;

    this.field = located.isDirect() ? located.field() : -1;
  }

  /** The component's accessor; null for a resource. */
  public @Nullable Accessor accessor() {
    return located.accessor;
  }

  /** Whether it is a component of self. */
  public boolean isOwn() {
    return located.owner != null && unit.isSelf(located.owner);
  }

  /**
   * Emits code that falls through with the entity that owns the target, or jumps if that is null.
   */
  public Val emitOwner(Code code, Label ifNull) {
    return requireNonNull(located.owner).emit(code, ifNull);
  }

  /** Like {@link #emitOwner}, but also jumps if the entity is dead. */
  public Val emitLivingOwner(Code code, Label ifNull) {
    Val owner = emitOwner(code, ifNull);
    Conversions.requireAlive(code, owner, ifNull);
    return owner;
  }

  /**
   * Returns a writer that stores directly into the component's arrays. It is null unless the target
   * is a bool, number, vector or entity whose values need no validation.
   */
  public @Nullable FieldWriter writer() {
    Accessor accessor = located.accessor;
    return accessor != null
            && !accessor.isChecked()
            && (located.isInArrays() || located.isReference())
        ? accessor.writer(field)
        : null;
  }

  /**
   * Emits code that reads the target at a location and adds an amount, or jumps if the component is
   * missing there. The target must have a {@link #writer}.
   */
  public Val emitSum(Code code, Local location, Val amount, Label ifNull) {
    Val held = new Val(located.sort, ReadTyping.readLeaves(code, located, location, ifNull));
    return Val.byAxis(code, "add", located.sort, List.of(held, amount));
  }

  /**
   * Returns the resource if the target is a bool, int or float resource without constraints;
   * otherwise null.
   */
  public @Nullable ResourceCell plainResource() {
    ResourceCell cell = located.owner == null ? unit.resources.get(path().get(0)) : null;
    return cell != null && cell.isPlain() ? cell : null;
  }

  /**
   * Returns the name of the component or resource followed by the field names, each in the letter
   * case of its declaration.
   */
  public List<String> path() {
    return located.path;
  }

  /** Returns the declared type of the target. */
  public Type type() {
    return located.type;
  }

  /** The type of its whole component or resource. */
  public Type rootType() {
    return located.accessor != null
        ? located.accessor.getType()
        : requireNonNull(unit.context.world().getResources().typeOf(path().get(0)));
  }

  /** Whether assigning null clears the target, which holds for an optional value or a map entry. */
  public boolean mayBeCleared() {
    Type holder = rootType();
    for (int i = 1; i < path().size() - 1; i++) {
      holder = requireNonNull(TypeSpec.field(holder, path().get(i)));
    }
    return type().isOptional() || (path().size() > 1 && holder.getKind() == Type.Kind.MAP);
  }

  /**
   * Returns the accessor's index of the target's first field, or -1 unless the value is always
   * stored unconverted in the component's arrays.
   */
  public int field() {
    return field;
  }

  /**
   * Returns the target for a field of this one. Errors are reported at the given node, which holds
   * the field's value.
   */
  public Target field(String name, Node member) {
    Expression key = Expression.ofKey(member, name);
    return new Target(
        unit, key.explaining(() -> (LocatedExpr) unit.reads.selectPath(located, key.syntax)));
  }

  @Override
  public String toString() {
    return (located.owner == null ? "res." : "") + String.join(".", located.path);
  }
}
