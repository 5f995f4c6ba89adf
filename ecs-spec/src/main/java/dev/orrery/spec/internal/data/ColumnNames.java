package dev.orrery.spec.internal.data;

import static java.util.Objects.requireNonNullElse;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.document.Sheet;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Decides the name of each column of a CSV import, and which column holds the entity keys. It
 * applies the request's renames, and turns other headers into valid names where needed.
 */
final class ColumnNames {
  private static final Pattern PATH =
      Pattern.compile("[A-Za-z_]\\w{0,63}(\\.[A-Za-z_]\\w{0,63})*+");
  private static final Pattern FRACTION = Pattern.compile("-?[0-9]*[.,][0-9]+");
  private static final int MAX_MADE_CHARS = 56;

  /** The name of each column of the sheet, in order. */
  final List<String> names = new ArrayList<>();

  final List<String> warnings = new ArrayList<>();

  private final Sheet sheet;
  private final ImportOptions options;

  /**
   * Names the columns of a sheet.
   *
   * @param toKey converts a cell to an entity key, and throws if it is not a valid one
   * @throws BadCells if the first line is not a header, or the options name a column that the
   *     header lacks
   */
  ColumnNames(Sheet sheet, ImportOptions options, UnaryOperator<String> toKey) {
    this.sheet = sheet;
    this.options = options;
    checkIsHeader();
    options.names().keySet().forEach(header -> checkIsAmong(header, sheet.columns(), "map"));
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    taken.addAll(sheet.columns());
    taken.addAll(options.names().values());
    List<String> made = new ArrayList<>();
    for (String header : sheet.columns()) {
      String name = options.names().getOrDefault(header, header);
      if (!options.names().containsKey(header)
          && !header.isEmpty()
          && !PATH.matcher(header).matches()) {
        name = makeName(header, names.size() + 1, taken);
        made.add(Node.describe(header) + " is " + name);
      }
      names.add(name);
    }
    if (!made.isEmpty()) {
      warnings.add(
          "Some headers were made into names: %s%s. To choose a name, add ?map=header:name."
              .formatted(
                  String.join(", ", made.subList(0, Math.min(made.size(), BadCells.MAX_LISTED))),
                  made.size() > BadCells.MAX_LISTED ? ", and more" : ""));
    }
    settleIdentifiers(toKey, taken);
    options.types().keySet().forEach(name -> checkIsAmong(name, names, "type"));
  }

  /**
   * Whether the header begins with {@code id,key}, as Orrery's exports do. The ids are then known
   * to be entity ids and not user data.
   */
  boolean isOwnExport() {
    return sheet.columns().size() >= 2
        && sheet.columns().subList(0, 2).equals(List.of("id", "key"));
  }

  /**
   * Rejects a header that looks like a row of data or another kind of document, which would
   * otherwise be turned into names.
   */
  private void checkIsHeader() {
    List<String> filled =
        sheet.columns().stream()
            .filter(header -> !header.isEmpty() && !options.names().containsKey(header))
            .toList();
    if (!filled.isEmpty()
        && (filled.get(0).matches("(?s)[{\\[<].*")
            || filled.stream().anyMatch(FRACTION.asMatchPredicate())
            || sheet.columns().stream().allMatch(Numerals::looksLikeNumber))) {
      throw refusal(
          filled.get(0),
          "This line is no header. Begin the file with the names of its columns, such as key,hp.");
    }
  }

  private void checkIsAmong(String name, List<String> known, String parameter) {
    if (!known.contains(name)) {
      throw refusal(
          name,
          "In the parameter "
              + parameter
              + ": "
              + WorldException.unknown(WorldException.Kind.INVALID, "column", name, known)
                  .getMessage());
    }
  }

  private BadCells refusal(String column, String detail) {
    return new BadCells(
        WorldException.Kind.INVALID,
        List.of(new BadCells.Cell(sheet.headerLine(), column, detail)));
  }

  /** Turns a header into a valid, unused name. For example, "Höhe (m)" becomes {@code hohe_m}. */
  private static String makeName(String header, int number, Set<String> taken) {
    String words =
        Normalizer.normalize(header.replace("ß", "ss"), Normalizer.Form.NFKD)
            .replaceAll("\\p{M}", "")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "_")
            .replaceAll("^_|_$", "");
    String stem =
        words.isEmpty()
            ? "column_" + number
            : Character.isDigit(words.charAt(0)) ? "column_" + words : words;
    stem = stem.substring(0, Math.min(stem.length(), MAX_MADE_CHARS));
    String name = stem;
    for (int suffix = number; !taken.add(name); suffix++) {
      name = stem + "_" + suffix;
    }
    return name;
  }

  /**
   * Decides what to do with a column named {@code id} and with an unnamed first column. Either may
   * hold the only identifiers of the rows, and then becomes the key column.
   */
  private void settleIdentifiers(UnaryOperator<String> toKey, Set<String> taken) {
    int id = indexOf("id");
    if (id >= 0 && !isOwnExport() && !options.names().containsKey(sheet.columns().get(id))) {
      List<String> cells = cellsOf(id);
      if (areKeys(cells, toKey)) {
        useAsKey(id, "The column '" + sheet.columns().get(id) + "'");
      } else if (options.mode() != ImportOptions.Mode.FEED
          && cells.stream().anyMatch(cell -> !cell.isEmpty())) {
        warnings.add(
            "The column '%s' was ignored, as the world gives the ids. To keep it, add ?map=%1$s:code. If its cells are distinct, ?map=%1$s:key&keyPrefix=row- makes them the keys."
                .formatted(sheet.columns().get(id)));
      }
    }
    List<String> labels = names.size() > 1 && names.get(0).isEmpty() ? cellsOf(0) : List.of();
    if (labels.stream().allMatch(String::isEmpty)) {
      return;
    }
    if (labels.stream().allMatch(Numerals::isDigits)) {
      names.set(0, ImportColumn.IGNORED);
      warnings.add(
          "The unnamed first column only numbers the rows, and was ignored. To keep it, add ?map=:row.");
    } else if (areKeys(labels, toKey)) {
      useAsKey(0, "The unnamed first column");
    } else {
      names.set(0, makeName("label", 1, taken));
      warnings.add(
          "The unnamed first column became the component "
              + names.get(0)
              + ". To choose a name, add ?map=:name.");
    }
  }

  private void useAsKey(int column, String which) {
    names.set(column, "key");
    warnings.add(which + " became the entities' keys.");
  }

  private int indexOf(String name) {
    return IntStream.range(0, names.size())
        .filter(i -> names.get(i).equalsIgnoreCase(name))
        .findFirst()
        .orElse(-1);
  }

  /** Returns the stripped cells of a column, with an empty string for a missing one. */
  List<String> cellsOf(int column) {
    List<String> cells = new ArrayList<>();
    sheet.visit(
        row ->
            cells.add(
                column < row.cells().size()
                    ? requireNonNullElse(row.cells().get(column), "").strip()
                    : ""));
    return cells;
  }

  private boolean areKeys(List<String> cells, UnaryOperator<String> toKey) {
    if (indexOf("key") >= 0 || cells.isEmpty()) {
      return false;
    }
    if (options.mode() == ImportOptions.Mode.FEED) {
      return !options.keyPrefix().isEmpty()
          || !cells.stream().allMatch(cell -> cell.isEmpty() || Numerals.isDigits(cell));
    }
    Set<String> keys = new HashSet<>();
    try {
      return cells.stream().allMatch(cell -> !cell.isEmpty() && keys.add(toKey.apply(cell)))
          && (options.mode() == ImportOptions.Mode.UPSERT
              || options.keysInUse().apply(keys).isEmpty());
    } catch (WorldException noKey) {
      return false;
    }
  }
}
