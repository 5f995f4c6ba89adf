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

/** What a path names for writing: a component or resource, or a field of one. */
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
   * Writes code that falls through with the entity that it belongs to, or jumps if that is null.
   */
  public Val emitOwner(Code code, Label ifNull) {
    return requireNonNull(located.owner).emit(code, ifNull);
  }

  /** The same, which also jumps if that entity is dead. */
  public Val emitLivingOwner(Code code, Label ifNull) {
    Val owner = emitOwner(code, ifNull);
    Conversions.requireAlive(code, owner, ifNull);
    return owner;
  }

  /**
   * The way to write it in place; null unless it is a bool, a number, a vector or an entity that
   * takes any value.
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
   * Writes code that adds an amount to what a target with a {@link #writer} holds at a location, or
   * jumps if nothing is there.
   */
  public Val emitSum(Code code, Local location, Val amount, Label ifNull) {
    Val held = new Val(located.sort, ReadTyping.readLeaves(code, located, location, ifNull));
    return Val.byAxis(code, "add", located.sort, List.of(held, amount));
  }

  /** The resource, if it is a bool, an int or a float that takes any such value; otherwise null. */
  public @Nullable ResourceCell plainResource() {
    ResourceCell cell = located.owner == null ? unit.resources.get(path().get(0)) : null;
    return cell != null && cell.isPlain() ? cell : null;
  }

  /** The component or resource and then the fields, each as first spelled. */
  public List<String> path() {
    return located.path;
  }

  /** The type of what it names. */
  public Type type() {
    return located.type;
  }

  /** The type of its whole component or resource. */
  public Type rootType() {
    return located.accessor != null
        ? located.accessor.getType()
        : requireNonNull(unit.context.world().getResources().typeOf(path().get(0)));
  }

  /** Whether null takes it away: it is optional, or an entry of a map. */
  public boolean mayBeCleared() {
    Type holder = rootType();
    for (int i = 1; i < path().size() - 1; i++) {
      holder = requireNonNull(TypeSpec.field(holder, path().get(i)));
    }
    return type().isOptional() || (path().size() > 1 && holder.getKind() == Type.Kind.MAP);
  }

  /**
   * The accessor's number of its first field; -1 unless its component's arrays always hold it as it
   * is.
   */
  public int field() {
    return field;
  }

  /** The field of this name, whose value stands at this node. */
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
