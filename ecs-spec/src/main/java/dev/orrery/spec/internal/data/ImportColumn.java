package dev.orrery.spec.internal.data;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One column of an import: what it stands for, and what its cells have shown of its type. */
final class ImportColumn {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,63}");
  private static final int MAX_DEPTH = 32;

  enum Role {
    ID,
    KEY,
    PREFAB,
    READ_ONLY,
    UNNAMED,
    DATA
  }

  final String name;
  final Role role;

  /** The component, and then the fields. */
  final List<String> path;

  /** Whether the world has not seen its component. */
  final boolean isNew;

  private final @Nullable Type declared;
  private int filled;
  private int numberLike;
  private BadCells.@Nullable Cell firstText;

  /**
   * The column of this name.
   *
   * @throws WorldException if the name leads nowhere
   */
  ImportColumn(String name, ColumnTypes world) {
    this.name = name;
    this.path = List.of(name.split("\\.", MAX_DEPTH));
    this.role = roleOf(name, world);
    this.isNew = role == Role.DATA && !world.types().containsKey(path.get(0));
    this.declared = role == Role.DATA ? resolve(world.types()) : null;
  }

  static boolean isKnown(String name, ColumnTypes world) {
    Role role = roleOf(name, world);
    return role != Role.DATA || world.types().containsKey(componentOf(name));
  }

  private static String componentOf(String name) {
    return name.split("\\.", 2)[0];
  }

  private static Role roleOf(String name, ColumnTypes world) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "" -> Role.UNNAMED;
      case "id" -> Role.ID;
      case "key" -> Role.KEY;
      case "prefab" -> Role.PREFAB;
      default -> world.readOnly().contains(componentOf(name)) ? Role.READ_ONLY : Role.DATA;
    };
  }

  private @Nullable Type resolve(Map<String, Type> components) {
    if (!path.stream().allMatch(NAME.asMatchPredicate())) {
      throw WorldException.invalid(
          "Cannot name a column %s: use ASCII letters, digits and _, with no digit first and a dot before each field, as in position.x. If this line is a title, delete it."
              .formatted(Node.describe(name)));
    }
    Type type = components.get(path.get(0));
    for (int i = 1; i < path.size() && type != null; i++) {
      Type field = TypeSpec.field(type, path.get(i));
      // Whether a struct may gain the field is for the world to say.
      if (field == null && type.getKind() != Type.Kind.STRUCT) {
        String owner = String.join(".", path.subList(0, i));
        throw type.getFields().isEmpty()
            ? WorldException.invalid(
                "%s has the type %s, and no fields. Name the column %1$s.".formatted(owner, type))
            : WorldException.unknown(
                WorldException.Kind.INVALID,
                "field of " + owner,
                path.get(i),
                type.getFields().keySet());
      }
      type = field;
    }
    return type;
  }

  /** Looks at a filled cell. All cells must be seen before {@link #type} is asked. */
  void see(int line, String cell, Numerals numerals) {
    if (role != Role.DATA || cell.isBlank()) {
      return;
    }
    if (declared == null) {
      filled++;
      boolean number = numerals.isNumber(cell);
      numberLike += number || Numerals.looksLikeNumber(cell) ? 1 : 0;
      if (!number && firstText == null) {
        firstText = new BadCells.Cell(line, name, cell);
      }
    }
    if (Set.of(Type.Kind.FLOAT, Type.Kind.INT, Type.Kind.DECIMAL).contains(type().getKind())) {
      numerals.see(cell);
    }
  }

  Type type() {
    return declared != null ? declared : filled > 0 && firstText == null ? Type.FLOAT : Type.STRING;
  }

  /** Tells of a column that became text though it mostly holds numbers; otherwise null. */
  @Nullable String warning() {
    return firstText == null || 2L * numberLike < filled
        ? null
        : "The column '%s' is text, because line %d has %s. Declare its type to say what it holds."
            .formatted(name, firstText.line(), Node.describe(firstText.detail()));
  }
}
