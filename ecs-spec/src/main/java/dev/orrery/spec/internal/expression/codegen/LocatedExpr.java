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
 * An expression that reads a component, a resource or a field of one, and so can be written too.
 */
public final class LocatedExpr extends Expr {
  /** Whether it is there whenever its component or resource is. */
  public enum Presence {
    ALWAYS,
    /** It is an optional field, or lies in one. */
    OPTIONAL,
    /** It is an entry of a map, or lies in one. */
    IN_MAP
  }

  /** The entity; null for a resource. */
  public final @Nullable Expr owner;

  /** Null for a resource. */
  public final @Nullable Accessor accessor;

  /** The component or resource and then the fields, each as first spelled. */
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

  /** The dotted paths of the single values in it, each with its component first. */
  public List<String> leaves() {
    String own = String.join(".", path);
    return sort.isVector()
        ? type.getFields().keySet().stream().map(axis -> own + "." + axis).toList()
        : List.of(own);
  }

  /** The accessor's number for its first leaf. */
  public int field() {
    String leaf = leaves().get(0);
    return requireNonNull(accessor)
        .field(leaf.substring(Math.min(leaf.length(), path.get(0).length() + 1)));
  }

  /** Those of its leaves, if it {@link #isInArrays}. */
  public List<FieldReader> readers() {
    return IntStream.range(field(), field() + leaves().size())
        .mapToObj(requireNonNull(accessor)::reader)
        .toList();
  }

  /**
   * Whether it is a single value or a vector that its component's arrays always hold, as
   * expressions see it.
   */
  public boolean isDirect() {
    return accessor != null
        && presence == Presence.ALWAYS
        && !Scalars.areIn(type)
        && type.getKind() != Type.Kind.STRUCT
        && type.getKind() != Type.Kind.TAG;
  }

  /** Whether it is an entity whose id its component's arrays always hold. */
  public boolean isReference() {
    return isDirect() && sort.is(Sort.Kind.ENTITY);
  }

  /** Whether a chunk gives all of it as arrays of the types that its locals have. */
  public boolean isInArrays() {
    boolean numeric = sort.isNumber() || sort.isVector() || type.getKind() == Type.Kind.BOOL;
    return isDirect()
        && numeric
        && IntStream.range(0, leaves().size())
            .allMatch(i -> requireNonNull(accessor).isFullWidth(field() + i));
  }
}
