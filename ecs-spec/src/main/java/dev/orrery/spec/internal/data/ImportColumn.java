package dev.orrery.spec.internal.data;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One column of a CSV import: its role, the component field that it fills, and its declared or
 * inferred type.
 */
final class ImportColumn {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,63}");
  private static final int MAX_DEPTH = 32;

  /** The name given to a column that is ignored. No real header can contain it. */
  static final String IGNORED = "\n";

  enum Role {
    IGNORED,
    ID,
    KEY,
    PREFAB,
    READ_ONLY,
    UNNAMED,
    DATA
  }

  final String name;
  final Role role;

  /** The component name, followed by any field names. */
  final List<String> path;

  /** Whether the column's component is unknown to the world. */
  final boolean isNew;

  /** The column's type in the world or in the request, or null if it must be inferred. */
  final @Nullable Type declared;

  /** The first line in which a missing value was replaced by a default, or 0 if there is none. */
  int firstDefaulted;

  private final Numerals numerals;
  private final ColumnSurvey survey;

  /**
   * Resolves a column name against the world's components.
   *
   * @throws WorldException if the name is not a valid path, or the requested type conflicts with
   *     the world's
   */
  ImportColumn(String name, ColumnTypes world, @Nullable Type asked, Numerals numerals) {
    this.numerals = numerals;
    this.survey = new ColumnSurvey(name);
    this.name = name;
    this.path = List.of(name.split("\\.", MAX_DEPTH));
    this.role = roleOf(name, world);
    this.isNew = role == Role.DATA && !world.types().containsKey(path.get(0));
    Type known = role == Role.DATA ? resolve(world.types()) : null;
    if (asked != null && known != null && !asked.required().equals(known.required())) {
      throw WorldException.invalid(
          "It has the type %s in this world, and cannot become %s. Use another name."
              .formatted(known, asked));
    }
    this.declared = asked != null && (known == null || asked.isOptional()) ? asked : known;
  }

  /**
   * Whether two dotted paths are equal, or one is a prefix of the other. Letter case is ignored.
   */
  static boolean overlap(String a, String b) {
    int shared = Math.min(a.length(), b.length());
    return shared > 0 && (a + ".").regionMatches(true, 0, b + ".", 0, shared + 1);
  }

  String component() {
    return path.get(0);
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
      case IGNORED -> Role.IGNORED;
      case "id" -> Role.ID;
      case "key" -> Role.KEY;
      case "prefab" -> Role.PREFAB;
      default -> world.readOnly().contains(componentOf(name)) ? Role.READ_ONLY : Role.DATA;
    };
  }

  private @Nullable Type resolve(Map<String, Type> components) {
    if (!path.stream().allMatch(NAME.asMatchPredicate())) {
      throw WorldException.invalid(
          "Cannot name a column %s: use ASCII letters, digits and _, with no digit first and a dot before each field, as in position.x."
              .formatted(Node.describe(name)));
    }
    Type type = components.get(path.get(0));
    for (int i = 1; i < path.size() && type != null; i++) {
      Type field = TypeSpec.field(type, path.get(i));
      // The world decides later whether a struct may gain this field.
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

  /**
   * Records a non-empty cell for type inference. All cells must be seen before {@link #type} is
   * called.
   */
  void see(int line, String cell, boolean quoted) {
    if (role != Role.DATA || cell.isBlank()) {
      return;
    }
    if (declared == null) {
      survey.see(line, cell, quoted, numerals);
    } else if (isNumber(declared) && numerals.isNumber(cell)) {
      numerals.noteNumber(quoted);
    }
    if (declared == null ? survey.mayBeNumeric() : isNumber(declared)) {
      numerals.see(cell);
    }
  }

  private static boolean isNumber(Type type) {
    return type.getKind() == Type.Kind.FLOAT
        || type.getKind() == Type.Kind.INT
        || type.getKind() == Type.Kind.DECIMAL;
  }

  /**
   * Whether a cell holds no value. In columns of text, keys or JSON, words such as NA and null
   * count as real values.
   */
  boolean isMissing(@Nullable String cell) {
    if (cell == null || role != Role.DATA) {
      return cell == null || cell.isBlank();
    }
    return switch (type().getKind()) {
      case STRING -> false;
      case ENTITY, JSON -> cell.isBlank();
      default ->
          cell.isBlank()
              || (declared == null
                  ? ColumnSurvey.isMissingNumber(cell)
                  : ColumnSurvey.isMissing(cell));
    };
  }

  Type type() {
    return declared != null ? declared : survey.isNumeric(numerals) ? Type.FLOAT : Type.STRING;
  }

  /**
   * Returns a warning if the column was read in a way that its author may not expect, and otherwise
   * null.
   */
  @Nullable String warning() {
    if (firstDefaulted > 0) {
      return "The column '%s' has no value in line %d, and cannot be missing, so it got its default there. Fill it in, or declare it with ?type=%1$s:%s?."
          .formatted(name, firstDefaulted, type());
    }
    return declared == null && role == Role.DATA ? survey.warning(numerals) : null;
  }
}
