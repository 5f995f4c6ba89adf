package dev.orrery.spec.internal.expression.codegen;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.internal.access.Accessor;
import dev.orrery.ecs.internal.access.FieldReader;
import dev.orrery.ecs.internal.access.Scalars;
import dev.orrery.spec.internal.expression.runtime.Sort;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An expression that reads a component, a resource or a field of one. It knows where the value is
 * stored, so it can also be the target of an assignment (an lvalue).
 */
public final class LocatedExpr extends Expr {
  /** Whether the value always exists when its component or resource does. */
  public enum Presence {
    ALWAYS,
    /** The value is an optional field, or is nested in one. */
    OPTIONAL,
    /** The value is a map entry, or is nested in one. */
    IN_MAP
  }

  /** The entity that has the component; null for a resource. */
  public final @Nullable Expr owner;

  /** The component's accessor; null for a resource. */
  public final @Nullable Accessor accessor;

  /**
   * The name of the component or resource followed by the field names, each in the letter case of
   * its declaration.
   */
  public final List<String> path;

  public final Type type;

  public final Presence presence;

  public LocatedExpr(
      @Nullable Expr owner,
      @Nullable Accessor accessor,
      List<String> path,
      Type type,
      Presence presence,
      Emitter emitter) {
    super(Sort.of(type), emitter);
    this.owner = owner;
    this.accessor = accessor;
    this.path = path;
    this.type = type;
    this.presence = presence == Presence.ALWAYS && type.isOptional() ? Presence.OPTIONAL : presence;
  }

  /**
   * Returns the dotted paths of the scalars in the value, such as {@code position.x} and {@code
   * position.y} for a vector.
   */
  public List<String> leaves() {
    String own = String.join(".", path);
    return sort.isVector()
        ? type.getFields().keySet().stream().map(axis -> own + "." + axis).toList()
        : List.of(own);
  }

  /** Returns the accessor's field index of the first of the {@link #leaves}. */
  public int field() {
    String leaf = leaves().get(0);
    return requireNonNull(accessor)
        .field(leaf.substring(Math.min(leaf.length(), path.get(0).length() + 1)));
  }

  /**
   * Returns a reader for each of the {@link #leaves}. The value must be stored in primitive arrays,
   * as {@link #isInArrays} tells.
   */
  public List<FieldReader> readers() {
    return IntStream.range(field(), field() + leaves().size())
        .mapToObj(requireNonNull(accessor)::reader)
        .toList();
  }

  /**
   * Whether this is a scalar or vector that is always present in its component's arrays, and that
   * expressions can use without conversion.
   */
  public boolean isDirect() {
    return accessor != null
        && presence == Presence.ALWAYS
        && !Scalars.areIn(type)
        && type.getKind() != Type.Kind.STRUCT
        && type.getKind() != Type.Kind.TAG;
  }

  /** Whether this is an entity reference whose id is always present in its component's arrays. */
  public boolean isReference() {
    return isDirect() && sort.is(Sort.Kind.ENTITY);
  }

  /**
   * Whether this is a bool, number or vector stored in primitive arrays of the same types as its
   * locals, so that compiled code can index the arrays directly.
   */
  public boolean isInArrays() {
    boolean numeric = sort.isNumber() || sort.isVector() || type.getKind() == Type.Kind.BOOL;
    return isDirect()
        && numeric
        && IntStream.range(0, leaves().size())
            .allMatch(i -> requireNonNull(accessor).isFullWidth(field() + i));
  }
}
