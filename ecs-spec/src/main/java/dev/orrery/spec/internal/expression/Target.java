package dev.orrery.spec.internal.expression;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.internal.access.Accessor;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TypeSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a path names for writing: a component or resource, or a field of one. */
public final class Target {
  final Located located;
  private final Unit unit;
  private final @Nullable Term owner;
  private final int field;

  Target(Unit unit, Located located) {
    this.unit = unit;
    this.located = located;
    this.owner =
        located.owner == null || unit.isSelf(located.owner) ? null : unit.term(located.owner);
    this.field = located.isDirect() ? located.field() : -1;
  }

  /** The component's accessor; null for a resource. */
  public @Nullable Accessor accessor() {
    return located.accessor;
  }

  /** Whether it is a component of self. */
  public boolean isOwn() {
    return located.owner != null && owner == null;
  }

  /** The id of the entity that it belongs to in the current turn, or 0. */
  public long ownerId() {
    return owner == null ? unit.program().self : owner.id();
  }

  /** Writes the code that gives {@link #ownerId}. */
  Slot emitOwnerId(Code code) {
    return owner == null
        ? code.get("self", long.class)
        : code.call(Code.THIS, "idIf", owner.emitCall(code));
  }

  /** Whether it is a bool, a number or a vector that is stored with all its bits. */
  public boolean isInArrays() {
    return located.isInArrays();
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
        unit, key.explaining(() -> (Located) unit.reads.selectPath(located, key.syntax)));
  }

  @Override
  public String toString() {
    return (located.owner == null ? "res." : "") + String.join(".", located.path);
  }
}
