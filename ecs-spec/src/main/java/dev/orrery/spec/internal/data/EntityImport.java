package dev.orrery.spec.internal.data;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.ImportColumn.Role;
import dev.orrery.spec.internal.document.DocumentException;
import dev.orrery.spec.internal.document.Sheet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Converts a CSV body to a list of entity specs. It is the inverse of {@link EntityTable}.
 *
 * <p>It makes three main passes over the rows. The first checks the size limits, the second infers
 * the types of undeclared columns, and the third builds the specs. Invalid cells are collected and
 * thrown together as {@link BadCells}. In a feed, they only mark their own row as faulty.
 */
public final class EntityImport {
  // Estimates of the memory that a row's spec takes.
  private static final int ROW_BYTES = 200;
  private static final int CELL_BYTES = 80;

  private static final Pattern TOTAL =
      Pattern.compile("(?i)\\s*(grand )?(totale?|totaal|sum|summe|gesamt|gesamtergebnis):?\\s*");

  private final Sheet sheet;
  private final ImportOptions options;
  private final CellReader reader;
  private final ColumnNames names;
  private final Numerals numerals;
  private final List<ImportColumn> columns = new ArrayList<>();
  private final List<BadCells.Cell> mistakes = new ArrayList<>();
  private final List<Object> specs = new ArrayList<>();
  private final List<Integer> lines = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  /** In a feed, the error of each row that cannot be read, by row index. */
  private final Map<Integer, String> faults = new HashMap<>();

  private Map<String, @Nullable Object> declarations = Map.of();
  private int keyless;
  private int disabled;

  private int rowCount;
  private long bytes;
  private boolean refersById;
  private Sheet.@Nullable Row last;

  private EntityImport(byte[] body, ColumnTypes world, ImportOptions options) {
    this.options = options;
    this.sheet =
        Sheet.read(
            body,
            options.charset(),
            options.limits(),
            name -> options.names().containsKey(name) || ImportColumn.isKnown(name, world));
    this.numerals = new Numerals(sheet.separator() == ';');
    this.reader = new CellReader(numerals, options.keyPrefix(), options.limits());
    sheet.visit(this::measure);
    this.names = new ColumnNames(sheet, options, reader::key);
  }

  /**
   * Parses a CSV body for a world that has these component types.
   *
   * @throws DocumentException if the body is not valid CSV
   * @throws BadCells if column names or values are invalid
   */
  public static EntityImport read(byte[] body, ColumnTypes world, ImportOptions options) {
    EntityImport table = new EntityImport(body, world, options);
    table.readHeader(world);
    if (options.mode() == ImportOptions.Mode.FEED
        && table.columns.stream()
            .noneMatch(column -> column.role == Role.KEY || column.role == Role.ID)) {
      table.note(
          table.sheet.headerLine(),
          "",
          "A feed needs a column key or id. To name one, add ?map=header:key.");
    }
    table.refuseMistakes();
    table.sheet.visit(table::survey);
    ImportSchema schema = new ImportSchema(table.columns, world, options);
    Set<String> there = table.keysInUse();
    table.sheet.visit(
        row ->
            options.mode() == ImportOptions.Mode.FEED
                ? table.addReading(row)
                : table.addSpec(row, schema, there));
    table.refuseMistakes();
    table.declarations = schema.declarations();
    table.warn();
    return table;
  }

  /**
   * Returns the component types that the request specifies. They must be declared before the specs
   * are spawned.
   */
  public Node declarations() {
    return Node.root(declarations);
  }

  /** In a feed, returns the error of the row at an index, or null if the row could be read. */
  public @Nullable String faultAt(int index) {
    return faults.get(index);
  }

  private Set<String> keysInUse() {
    int key =
        IntStream.range(0, columns.size())
            .filter(i -> columns.get(i).role == Role.KEY)
            .findFirst()
            .orElse(-1);
    return key < 0 || options.mode() != ImportOptions.Mode.UPSERT
        ? Set.of()
        : options
            .keysInUse()
            .apply(names.cellsOf(key).stream().map(cell -> options.keyPrefix() + cell).toList());
  }

  /**
   * Returns the entity specs as plain data. In a feed there is exactly one for each row, with its
   * key or id.
   */
  public Node specs() {
    return Node.root(specs);
  }

  /** Returns warnings about input that was interpreted in a way that its author may not expect. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  /**
   * Converts an error from spawning the specs into one that names the line and column of the file.
   */
  public BadCells locate(WorldException refusal) {
    List<String> path = refusal.getPath();
    boolean inRow = !path.isEmpty() && Numerals.isDigits(path.get(0));
    int line = inRow ? lines.get(Integer.parseInt(path.get(0))) : sheet.headerLine();
    int start = path.size() > 1 && path.get(1).equals("components") ? 2 : 1;
    String place = String.join(".", path.subList(Math.min(start, path.size()), path.size()));
    String column =
        columns.stream()
            .map(one -> one.name)
            .filter(name -> ImportColumn.overlap(name, place))
            .findFirst()
            .orElse("");
    return new BadCells(
        refusal.getKind(), List.of(new BadCells.Cell(line, column, refusal.getMessage())));
  }

  private void refuseMistakes() {
    if (!mistakes.isEmpty()) {
      throw new BadCells(WorldException.Kind.INVALID, mistakes);
    }
  }

  private void readHeader(ColumnTypes world) {
    NavigableSet<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : names.names) {
      try {
        columns.add(new ImportColumn(name, world, options.types().get(name), numerals));
        checkAlone(name, taken);
      } catch (WorldException e) {
        if (!note(sheet.headerLine(), name, e.getMessage())) {
          return;
        }
      }
    }
  }

  /**
   * Throws if a column's path overlaps that of an earlier one. No character of a name sorts before
   * a dot, so only the two neighbours in the sorted set need checking.
   */
  private static void checkAlone(String name, NavigableSet<String> taken) {
    if (name.equalsIgnoreCase("id") && taken.contains(name)) {
      return;
    }
    for (String other : new String[] {taken.floor(name), taken.ceiling(name)}) {
      if (other != null && ImportColumn.overlap(name, other)) {
        throw WorldException.invalid(
            "The column '%s' holds the same data. Rename or delete one.".formatted(other));
      }
    }
    taken.add(name);
  }

  /** Records an error, and returns whether there is room for more. */
  private boolean note(int line, String column, String detail) {
    mistakes.add(new BadCells.Cell(line, column, detail));
    return mistakes.size() < BadCells.MAX_LISTED;
  }

  private boolean measure(Sheet.Row row) {
    bytes += ROW_BYTES;
    for (String cell : row.cells()) {
      bytes += cell == null ? 0 : CELL_BYTES + cell.length();
    }
    if (++rowCount > options.maxRows() || bytes > options.limits().maxTreeBytes()) {
      String detail =
          rowCount > options.maxRows()
              ? "A world may have %d entities. Send fewer rows.".formatted(options.maxRows())
              : "There is no memory for so many cells at once. Send the rows in parts, or raise the heap.";
      throw new BadCells(
          WorldException.Kind.LIMIT, List.of(new BadCells.Cell(row.line(), "", detail)));
    }
    return true;
  }

  private boolean survey(Sheet.Row row) {
    last = row;
    if (fits(row) && !repeatsHeader(row)) {
      for (int i = 0; i < Math.min(row.cells().size(), columns.size()); i++) {
        String cell = row.cells().get(i);
        if (cell != null) {
          columns
              .get(i)
              .see(row.line(), cell, row.quoted().get(i) && cell.indexOf(sheet.separator()) < 0);
        }
      }
    }
    return true;
  }

  /**
   * Whether a row's width matches the header. Extra empty cells are harmless, but a missing cell
   * for a named column may have shifted all the rest.
   */
  private boolean fits(Sheet.Row row) {
    List<@Nullable String> cells = row.cells();
    return cells.size() == columns.size()
        || IntStream.range(
                Math.min(cells.size(), columns.size()), Math.max(cells.size(), columns.size()))
            .allMatch(
                i -> i < cells.size() ? isBlank(cells.get(i)) : columns.get(i).name.isEmpty());
  }

  private static boolean isBlank(@Nullable String cell) {
    return cell == null || cell.isBlank();
  }

  /**
   * Whether a row repeats the header, as happens when files are concatenated. The test of the first
   * cell is only a fast path.
   */
  private boolean repeatsHeader(Sheet.Row row) {
    String first = row.cells().get(0);
    return first != null
        && first.contains(sheet.columns().get(0))
        && columns.size() > 1
        && row.cells().stream()
            .map(cell -> cell == null ? "" : cell.replace("\uFEFF", "").strip())
            .toList()
            .equals(sheet.columns());
  }

  /** Adds the spec for one row, and returns whether to continue with the next. */
  private boolean addSpec(Sheet.Row row, ImportSchema schema, Set<String> keysInUse) {
    Map<String, @Nullable Object> spec = new TreeMap<>();
    Map<String, @Nullable Object> components = ImportSchema.newMapping();
    if (!convert(row, spec, components) || !mistakes.isEmpty()) {
      return mistakes.size() < BadCells.MAX_LISTED;
    }
    Map<String, @Nullable Object> samples = schema.samplesFor(components);
    if (!samples.isEmpty()) {
      specs.add(Json.object("count", 0L, "components", samples));
      lines.add(row.line());
    }
    if (!spec.containsKey("prefab")
        && !(spec.get("key") instanceof String key && keysInUse.contains(key))) {
      schema.markMissing(components, row.line());
    }
    keyless += spec.containsKey("key") ? 0 : 1;
    disabled += components.get("disabled") == null ? 0 : 1;
    specs.add(spec);
    lines.add(row.line());
    return true;
  }

  private boolean addReading(Sheet.Row row) {
    Map<String, @Nullable Object> spec = new TreeMap<>();
    convert(row, spec, ImportSchema.newMapping());
    if (!mistakes.isEmpty()) {
      faults.put(specs.size(), BadCells.describe(mistakes.get(0)));
      mistakes.clear();
    }
    lines.add(row.line());
    return specs.add(spec);
  }

  /**
   * Fills in a spec and its components from a row. Returns false if the row cannot be read or there
   * are too many errors.
   */
  private boolean convert(
      Sheet.Row row, Map<String, @Nullable Object> spec, Map<String, @Nullable Object> components) {
    if (!fits(row) || repeatsHeader(row)) {
      note(row.line(), "", fits(row) ? "This line repeats the header. Delete it." : misfit(row));
      return false;
    }
    spec.put("components", components);
    for (int i = 0; i < Math.min(row.cells().size(), columns.size()); i++) {
      ImportColumn column = columns.get(i);
      String cell = row.cells().get(i);
      try {
        if (cell != null && !column.isMissing(cell)) {
          convert(column, cell, spec, components);
        }
      } catch (WorldException e) {
        if (!note(row.line(), column.name, e.getMessage())) {
          return false;
        }
      }
    }
    return true;
  }

  private String misfit(Sheet.Row row) {
    int cells = row.cells().size();
    return "The row has %d cell%s, but the header in line %d has %d. %s"
        .formatted(
            cells,
            cells == 1 ? "" : "s",
            sheet.headerLine(),
            columns.size(),
            cells > columns.size()
                ? "Put quotes around a cell that holds the separator, and delete any title above the header."
                : "Keep the header's separator and every empty cell, and delete any notes or totals.");
  }

  private void convert(
      ImportColumn column,
      String cell,
      Map<String, @Nullable Object> spec,
      Map<String, @Nullable Object> components) {
    boolean feed = options.mode() == ImportOptions.Mode.FEED;
    switch (column.role) {
      case IGNORED, READ_ONLY -> {}
      case ID -> {
        if (feed && cell.strip().matches("[0-9]{1,18}")) {
          spec.put("id", Long.valueOf(cell.strip()));
        }
      }
      case KEY -> spec.put("key", feed ? options.keyPrefix() + cell.strip() : reader.key(cell));
      case PREFAB -> spec.put("prefab", Node.checkName(cell.strip()));
      case UNNAMED ->
          throw WorldException.invalid(
              "Column %d has no name in the header. Give it one, or call it id to have it ignored."
                  .formatted(columns.indexOf(column) + 1));
      case DATA -> {
        Object value = reader.read(column.name, column.type(), cell);
        refersById |= value instanceof Long && column.type().getKind() == Type.Kind.ENTITY;
        if (value != null || column.path.size() == 1) {
          ImportSchema.put(components, column.path, value);
        }
      }
    }
  }

  private void warn() {
    warnings.addAll(names.warnings);
    if (sheet.hasTitle()) {
      warnings.add(
          "The header was found in line %d, and the text above it was passed over."
              .formatted(sheet.headerLine()));
    }
    if (last != null
        && last.cells().stream().anyMatch(cell -> cell != null && TOTAL.matcher(cell).matches())) {
      warnings.add(
          "Line %d looks like a row of totals, and became an entity like the others."
              .formatted(last.line()));
    }
    if (names.isOwnExport() && options.mode() == ImportOptions.Mode.UPSERT && keyless > 0) {
      warnings.add(
          "%d rows have no key, so they became new entities. To change entities by their id, send the file with PATCH in place of POST."
              .formatted(keyless));
    }
    if (!names.isOwnExport()) {
      warnOfBuiltIns();
    }
    if (refersById
        && options.mode() != ImportOptions.Mode.FEED
        && columns.stream().anyMatch(column -> column.role == Role.ID)) {
      warnings.add(
          "Some cells refer to entities by id. Those are ids of this world, not of the id column. To refer to rows, rename that column to key and add ?keyPrefix=row-.");
    }
    for (ImportColumn column : columns) {
      String warning = column.warning();
      if (warning != null && warnings.size() < BadCells.MAX_LISTED) {
        warnings.add(warning);
      }
    }
  }

  private void warnOfBuiltIns() {
    columns.stream()
        .filter(column -> column.role == Role.READ_ONLY)
        .forEach(
            column ->
                warnings.add(
                    "The column '%s' was ignored, as the world keeps that component itself. To keep it, add ?map=%1$s:another_name."
                        .formatted(column.name)));
    if (disabled > 0) {
      warnings.add(
          "The column 'disabled' hides %d rows from queries and rules. Query with includeInactive, or add ?map=disabled:another_name."
              .formatted(disabled));
    }
  }
}
