package dev.orrery.spec.internal.data;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.access.Scalars;
import dev.orrery.spec.internal.document.DocumentException;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts the text of CSV cells to the typed values of an entity spec. */
final class CellReader {
  // A spreadsheet saves booleans in its user's language.
  private static final Set<String> TRUE =
      Set.of("true", "1", "yes", "y", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar");
  private static final Set<String> FALSE =
      Set.of("false", "0", "no", "n", "falsch", "faux", "falso", "onwaar");
  private static final Pattern ROUNDED = Pattern.compile("-?[0-9]\\.[0-9]+E\\+[1-9][0-9]");

  private final Numerals numerals;
  private final String keyPrefix;
  private final DocumentLimits limits;

  /**
   * An empty scratch world, which validates values as the real world will, but off that world's
   * thread.
   */
  private final World judge = World.builder().build();

  CellReader(Numerals numerals, String keyPrefix, DocumentLimits limits) {
    this.numerals = numerals;
    this.keyPrefix = keyPrefix;
    this.limits = limits;
  }

  /** Returns the value of a non-empty cell, or null for a tag that is false. */
  @Nullable Object read(String column, Type type, String cell) {
    return switch (type.getKind()) {
      case STRING -> judge.access().coerce(column, type, Csv.unguard(cell));
      case BOOL -> truth(cell);
      case TAG -> cell.strip().equals("{}") || truth(cell) ? Map.of() : null;
      case INT, FLOAT -> number(column, type, cell);
      case TIMESTAMP, DURATION, UUID ->
          Scalars.toText(type, judge.access().coerce(column, type, cell));
      case DECIMAL -> Scalars.toText(type, number(column, type, cell));
      case ENTITY -> reference(cell.strip());
      default -> json(column, type, cell);
    };
  }

  String key(String cell) {
    String key = keyPrefix + cell.strip();
    try {
      judge.blueprint().key(key);
    } catch (WorldException e) {
      throw Numerals.isDigits(key)
          ? WorldException.invalid(
              e.getMessage() + " To make keys of serial numbers, add ?keyPrefix=row-.")
          : e;
    }
    return key;
  }

  private static boolean truth(String cell) {
    String word = cell.strip().toLowerCase(Locale.ROOT);
    if (!TRUE.contains(word) && !FALSE.contains(word)) {
      throw Node.root(cell).expected("true or false");
    }
    return TRUE.contains(word);
  }

  private @Nullable Object number(String column, Type type, String cell) {
    boolean whole = type.getKind() == Type.Kind.INT;
    String numeral = numerals.normalize(cell, whole);
    if (whole && numeral.contains("E+") && ROUNDED.matcher(numeral).matches()) {
      throw WorldException.invalid(
          "A spreadsheet has rounded this number to %s. Format the column as text or as a number with no decimals, and save it again."
              .formatted(numeral));
    }
    return judge.access().coerce(column, type, numeral);
  }

  private Object reference(String text) {
    boolean id = keyPrefix.isEmpty() && Numerals.isDigits(text) && text.length() <= 18;
    return id ? (Object) Long.valueOf(text) : key(text);
  }

  private @Nullable Object json(String column, Type type, String cell) {
    Object value;
    try {
      value = Documents.read(cell, Format.JSON, limits);
    } catch (DocumentException e) {
      throw WorldException.invalid(
          "A cell of the type %s holds JSON. %s"
              .formatted(type, String.valueOf(e.getMessage()).replaceFirst("the body", "it")));
    }
    if (TypeSpec.holdsEntities(type)) {
      return withPrefix(type, value);
    }
    judge.access().coerce(column, type, value);
    return value;
  }

  private @Nullable Object withPrefix(Type type, @Nullable Object value) {
    if (type.getKind() == Type.Kind.ENTITY && (value instanceof String || value instanceof Long)) {
      return reference(value.toString());
    } else if (type.getKind() == Type.Kind.LIST && value instanceof List<?> list) {
      return list.stream().map(element -> withPrefix(type.getElement(), element)).toList();
    } else if (value instanceof Map<?, ?> struct) {
      Map<Object, @Nullable Object> fields = new LinkedHashMap<>();
      struct.forEach(
          (name, part) -> {
            Type field = TypeSpec.field(type, (String) name);
            fields.put(name, field == null ? part : withPrefix(field, part));
          });
      return fields;
    }
    return value;
  }
}
