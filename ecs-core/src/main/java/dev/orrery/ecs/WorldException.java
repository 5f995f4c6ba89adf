package dev.orrery.ecs;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.Internal;
import dev.orrery.ecs.internal.values.Names;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A refused operation. The world is as it was before the call. */
public final class WorldException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Why an operation was refused. */
  public enum Kind {
    /** The input is wrong whatever the world holds: a bad name, a value of another type. */
    INVALID,
    /** The input clashes with what the world holds: a key in use, a cycle. */
    CONFLICT,
    /** The entity, component or resource does not exist. */
    NOT_FOUND,
    /** The world would grow past one of its limits. */
    LIMIT
  }

  private final Kind kind;
  private final String[] path;

  /** A refusal whose message names the operation, the thing and the way out. */
  public WorldException(Kind kind, String message) {
    this(kind, message, new String[0]);
  }

  private WorldException(Kind kind, String message, String[] path) {
    super(message);
    this.kind = kind;
    this.path = path;
  }

  /** A refusal of the kind {@link Kind#INVALID}. */
  public static WorldException invalid(String message) {
    return new WorldException(Kind.INVALID, message);
  }

  /** A refusal of the kind {@link Kind#CONFLICT}. */
  public static WorldException conflict(String message) {
    return new WorldException(Kind.CONFLICT, message);
  }

  /**
   * The refusal of an unknown name, which suggests the nearest known one.
   *
   * @param what the sort of thing that was named, such as {@code "component"}
   * @hidden
   */
  @Internal
  public static WorldException unknown(
      Kind kind, String what, String name, Collection<String> known) {
    return new WorldException(
        kind, "Unknown " + what + " " + Names.quote(name) + "." + Names.suggest(name, known));
  }

  /**
   * The known name that this one is most likely a misspelling of, or null.
   *
   * @hidden
   */
  @Internal
  public static @Nullable String nearest(String name, Collection<String> known) {
    return Names.nearest(name, known);
  }

  /** Why the operation was refused. */
  public Kind getKind() {
    return kind;
  }

  /** The names and list indexes that lead to the wrong part of the input, outermost first. */
  public List<String> getPath() {
    return List.of(path);
  }

  /**
   * This refusal as seen from further out: these steps come before its path.
   *
   * @hidden
   */
  @Internal
  public WorldException within(List<String> steps) {
    String[] longer = Stream.concat(steps.stream(), Arrays.stream(path)).toArray(String[]::new);
    WorldException moved = new WorldException(kind, getMessage(), longer);
    moved.setStackTrace(getStackTrace());
    return moved;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
