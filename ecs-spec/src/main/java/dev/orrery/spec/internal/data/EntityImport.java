package dev.orrery.spec.internal.data;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.ImportColumn.Role;
import dev.orrery.spec.internal.document.DocumentException;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Sheet;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A CSV body as a list of entity specs: the inverse of {@link EntityTable}. One pass over the rows
 * holds them to the limits, one settles the types of undeclared columns, and one makes the specs.
 */
public final class EntityImport {
  // About what the spec of a row takes in memory.
  private static final int ROW_BYTES = 200;
  private static final int CELL_BYTES = 80;

  private static final Pattern TOTAL =
      Pattern.compile("(?i)\\s*(grand )?(totale?|totaal|sum|summe|gesamt|gesamtergebnis):?\\s*");

  private final Sheet sheet;
  private final Options options;
  private final Numerals numerals;
  private final List<ImportColumn> columns = new ArrayList<>();
  private final List<BadCells.Cell> mistakes = new ArrayList<>();
  private final List<Object> specs = new ArrayList<>();
  private final List<Integer> lines = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  /** The new components that no row has given a value yet. */
  private final Set<String> unseen = new HashSet<>();

  private int rowCount;
  private long bytes;
  private boolean refersById;
  private Sheet.@Nullable Row last;

  /**
   * How a body is read.
   *
   * @param charset the one that the sender names, or null
   * @param keyPrefix what is put before every key and every reference to an entity
   * @param upsert whether a row may change an entity that is there
   */
  public record Options(
      @Nullable Charset charset,
      String keyPrefix,
      boolean upsert,
      DocumentLimits limits,
      int maxRows) {}

  private EntityImport(byte[] body, ColumnTypes world, Options options) {
    this.options = options;
    this.sheet =
        Sheet.read(
            body, options.charset, options.limits, name -> ImportColumn.isKnown(name, world));
    this.numerals = new Numerals(sheet.separator() == ';');
  }

  /**
   * Reads a body for a world that has these components.
   *
   * @throws DocumentException if it is no CSV
   * @throws BadCells if names or values are wrong
   */
  public static EntityImport read(byte[] body, ColumnTypes world, Options options) {
    EntityImport table = new EntityImport(body, world, options);
    table.readHeader(world);
    table.refuseMistakes();
    table.sheet.visit(table::measure);
    table.sheet.visit(table::survey);
    CellReader cells = new CellReader(table.numerals, options.keyPrefix, options.limits);
    table.sheet.visit(row -> table.convert(row, cells));
    table.refuseMistakes();
    table.warn();
    return table;
  }

  /** One entity spec for each row, as plain data. */
  public Node specs() {
    return Node.root(specs);
  }

  /** What was read in a way that its author may not expect. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** A world's refusal of the specs, placed in the file. */
  public BadCells locate(WorldException refusal) {
    List<String> path = refusal.getPath();
    boolean inRow = !path.isEmpty() && Numerals.isDigits(path.get(0));
    int line = inRow ? lines.get(Integer.parseInt(path.get(0))) : sheet.headerLine();
    int start = path.size() > 1 && path.get(1).equals("components") ? 2 : 1;
    String place = String.join(".", path.subList(Math.min(start, path.size()), path.size()));
    String column =
        columns.stream()
            .map(one -> one.name)
            .filter(name -> overlap(name, place))
            .findFirst()
            .orElse("");
    return new BadCells(
        refusal.getKind(), List.of(new BadCells.Cell(line, column, refusal.getMessage())));
  }

  /** Whether two paths are equal, or one leads on from the other. */
  private static boolean overlap(String a, String b) {
    int shared = Math.min(a.length(), b.length());
    return shared > 0 && (a + ".").regionMatches(true, 0, b + ".", 0, shared + 1);
  }

  private void refuseMistakes() {
    if (!mistakes.isEmpty()) {
      throw new BadCells(WorldException.Kind.INVALID, mistakes);
    }
  }

  private void readHeader(ColumnTypes world) {
    NavigableSet<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : sheet.columns()) {
      try {
        ImportColumn column = new ImportColumn(name, world);
        columns.add(column);
        if (column.isNew) {
          unseen.add(column.path.get(0).toLowerCase(Locale.ROOT));
        }
        checkAlone(name, taken);
      } catch (WorldException e) {
        if (!note(sheet.headerLine(), name, e.getMessage())) {
          return;
        }
      }
    }
  }

  /** No character of a name sorts before a dot, so a path that overlaps another is next to it. */
  private static void checkAlone(String name, NavigableSet<String> taken) {
    for (String other : new String[] {taken.floor(name), taken.ceiling(name)}) {
      if (other != null && overlap(name, other)) {
        throw WorldException.invalid(
            "The column '%s' holds the same data. Rename or delete one.".formatted(other));
      }
    }
    taken.add(name);
  }

  /** Tells whether there is room for more. */
  private boolean note(int line, String column, String detail) {
    mistakes.add(new BadCells.Cell(line, column, detail));
    return mistakes.size() < BadCells.MAX_LISTED;
  }

  private boolean measure(Sheet.Row row) {
    bytes += ROW_BYTES;
    for (String cell : row.cells()) {
      bytes += cell == null ? 0 : CELL_BYTES + cell.length();
    }
    if (++rowCount > options.maxRows || bytes > options.limits.maxTreeBytes()) {
      String detail =
          rowCount > options.maxRows
              ? "A world may have %d entities. Send fewer rows.".formatted(options.maxRows)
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
          columns.get(i).see(row.line(), cell, numerals);
        }
      }
    }
    return true;
  }

  /** Empty cells past the last name do no harm, but one too few may have shifted all the rest. */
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

  /** As it is where files were joined. The first test is there to be quick. */
  private boolean repeatsHeader(Sheet.Row row) {
    String first = row.cells().get(0);
    return first != null
        && first.contains(columns.get(0).name)
        && columns.size() > 1
        && row.cells().stream()
            .map(cell -> cell == null ? "" : cell.replace("\uFEFF", "").strip())
            .toList()
            .equals(sheet.columns());
  }

  private boolean convert(Sheet.Row row, CellReader reader) {
    if (!fits(row)) {
      return note(row.line(), "", misfit(row));
    } else if (repeatsHeader(row)) {
      return note(row.line(), "", "This line repeats the header. Delete it.");
    }
    Map<String, @Nullable Object> spec = new TreeMap<>();
    Map<String, @Nullable Object> components = branch(spec, "components");
    for (int i = 0; i < Math.min(row.cells().size(), columns.size()); i++) {
      ImportColumn column = columns.get(i);
      String cell = row.cells().get(i);
      boolean text = column.role == Role.DATA && column.type().getKind() == Type.Kind.STRING;
      try {
        if (cell != null && (text || !cell.isBlank())) {
          convert(column, cell, reader, spec, components);
        }
      } catch (WorldException e) {
        if (!note(row.line(), column.name, e.getMessage())) {
          return false;
        }
      }
    }
    if (mistakes.isEmpty()) {
      completeNew(components);
      if (!options.upsert && !spec.containsKey("prefab")) {
        markMissing(components);
      }
      specs.add(spec);
      lines.add(row.line());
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
      CellReader reader,
      Map<String, @Nullable Object> spec,
      Map<String, @Nullable Object> components) {
    switch (column.role) {
      case ID, READ_ONLY -> {}
      case KEY -> spec.put("key", reader.key(cell));
      case PREFAB -> spec.put("prefab", Node.checkName(cell.strip()));
      case UNNAMED ->
          throw WorldException.invalid(
              "Column %d has no name in the header. Give it one, or call it id to have it ignored."
                  .formatted(columns.indexOf(column) + 1));
      case DATA -> {
        Object value = reader.read(column.name, column.type(), cell);
        refersById |= value instanceof Long && column.type().getKind() == Type.Kind.ENTITY;
        if (value != null || column.path.size() == 1) {
          holder(components, column.path).put(column.path.get(column.path.size() - 1), value);
        }
      }
    }
  }

  /** A new component takes its type from its first value, so that must show every field. */
  private void completeNew(Map<String, @Nullable Object> components) {
    if (unseen.isEmpty()) {
      return;
    }
    Set<String> first = new HashSet<>();
    for (String name : components.keySet()) {
      if (unseen.remove(name.toLowerCase(Locale.ROOT))) {
        first.add(name.toLowerCase(Locale.ROOT));
      }
    }
    for (ImportColumn column : first.isEmpty() ? List.<ImportColumn>of() : columns) {
      if (first.contains(column.path.get(0).toLowerCase(Locale.ROOT))) {
        holder(components, column.path)
            .putIfAbsent(
                column.path.get(column.path.size() - 1),
                column.type().getKind() == Type.Kind.FLOAT ? (Object) 0.0 : "");
      }
    }
  }

  /** An optional field whose cell is empty is null, and does not get the default of its class. */
  private void markMissing(Map<String, @Nullable Object> components) {
    for (ImportColumn column : columns) {
      if (column.path.size() == 2
          && column.type().isOptional()
          && components.get(column.path.get(0)) instanceof Map) {
        holder(components, column.path).putIfAbsent(column.path.get(1), null);
      }
    }
  }

  /** The mapping that holds the last step of a path. */
  private static Map<String, @Nullable Object> holder(
      Map<String, @Nullable Object> components, List<String> path) {
    Map<String, @Nullable Object> holder = components;
    for (int i = 0; i < path.size() - 1; i++) {
      holder = branch(holder, path.get(i));
    }
    return holder;
  }

  private static Map<String, @Nullable Object> branch(
      Map<String, @Nullable Object> parent, String name) {
    return Node.root(
            parent.computeIfAbsent(name, absent -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER)))
        .map();
  }

  private void warn() {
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
    if (refersById && columns.stream().anyMatch(column -> column.role == Role.ID)) {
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
}
