package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Emitted;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Registration;
import dev.orrery.ecs.SystemFailedException;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.Draws;
import dev.orrery.spec.internal.data.Catalog;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TableChunk;
import dev.orrery.spec.internal.data.TableChunks;
import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.expression.runtime.WorkBudget;
import dev.orrery.spec.internal.expression.typing.Compiled;
import dev.orrery.spec.internal.expression.typing.Context;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Records a world's {@code tables}, which log entity values or events as rows. It computes the rows
 * and passes them to the host in {@link TableChunk}s; storing them is the host's job.
 */
public final class RecordedTables {
  /** A table with its expressions compiled. */
  public record Table(
      TableSpec spec, Compiled<List<Formula>> columns, Compiled<List<Formula>> conditions) {}

  private final Context context;
  private final World world;
  private final Filters filters;
  private final MemoryGuard memory;
  private final Catalog<Table> catalog;
  private final Map<String, long[]> digests = new HashMap<>();

  /**
   * Buffers the rows of events that are emitted during set-up, before there is a host to receive
   * them.
   */
  private final TableChunks early = new TableChunks();

  private Set<String> names = Set.of();
  private @Nullable Consumer<TableChunk> host;
  private @Nullable Registration listener;
  private long recordedBytes;

  RecordedTables(Context context, Filters filters, MemoryGuard memory, int limit) {
    this.context = context;
    this.world = context.world();
    this.filters = filters;
    this.memory = memory;
    this.catalog = new Catalog<>(world, "table", limit);
  }

  /** The tables by name. */
  public Catalog<Table> catalog() {
    return catalog;
  }

  /** Adds or replaces a table, and returns whether it is new. A replaced table keeps its rows. */
  public boolean define(String name, Node node) {
    TableSpec spec = TableSpec.parse(node);
    node.at(() -> filters.checkNames(spec.filter().names()))
        .forEach(warning -> context.warnings().add(node, warning));
    Table table =
        new Table(
            spec,
            new Compiled<>(
                context,
                () ->
                    spec.columns().values().stream()
                        .map(column -> new Formula(context, true, scope -> scope.any(column)))
                        .toList()),
            new Compiled<>(context, () -> filters.conditions(filterOf(spec))));
    long[] compared = digests.remove(name);
    if (compared != null) {
      world.onUndo(() -> digests.put(name, compared));
    }
    return node.at(() -> catalog.put(Node.checkName(name), table));
  }

  private static FilterSpec filterOf(TableSpec spec) {
    return new FilterSpec(spec.filter(), null, false);
  }

  void checkUnbroken() {
    catalog
        .all()
        .forEach(
            (name, table) ->
                Compiled.checkUnbroken(
                    "the table '" + name + "'",
                    () -> {
                      var unused = List.of(table.columns.get(), table.conditions.get());
                    }));
  }

  /**
   * Applies added and deleted tables, once the write that changed them has committed. The host is
   * told to drop the rows of a deleted table.
   */
  void install() {
    if (names.equals(catalog.all().keySet())) {
      return;
    }
    for (String name : names) {
      if (!catalog.all().containsKey(name)) {
        digests.remove(name);
        handOver(new TableChunk(name, 0, List.of(), world.getTick()));
      }
    }
    names = Set.copyOf(catalog.all().keySet());
    if (listener == null) {
      listener = world.onEmit(this::recordEvents);
    }
  }

  /** Runs a world's set-up, and buffers the rows that it produces until {@link #begin}. */
  void settingUp(Runnable work) {
    host = early::add;
    try {
      work.run();
    } finally {
      host = null;
    }
  }

  /**
   * Starts recording a new run at the current tick, and sends its rows to the receiver.
   *
   * @throws SystemFailedException if a table exceeds the work limit, as {@link #afterTick} and
   *     {@link #end} also do
   */
  public void begin(Consumer<TableChunk> receiver) {
    goOn(receiver);
    digests.clear();
    early.drain().forEach(receiver);
    afterTick();
  }

  /** Resumes recording a run whose earlier rows the receiver already has. */
  public void goOn(Consumer<TableChunk> receiver) {
    host = receiver;
  }

  /**
   * Records the tables that are due at this tick. Without a host, as in a replay, it only updates
   * the digests of the tables that record changes.
   */
  public void afterTick() {
    record(
        spec ->
            spec.when() == TableSpec.When.ON_CHANGE
                || (host != null
                    && spec.when() == TableSpec.When.PERIODICALLY
                    && world.getTick() % spec.every() == 0));
  }

  /** Records the tables that are declared with {@code every: end}. */
  public void end() {
    record(spec -> spec.when() == TableSpec.When.AT_THE_END);
  }

  private void record(Predicate<TableSpec> isDue) {
    recordedBytes = 0;
    catalog
        .all()
        .forEach(
            (name, table) -> {
              try {
                if (isDue.test(table.spec)) {
                  recordEntities(name, table);
                }
              } catch (WorldException e) {
                throw SystemFailedException.threw("Table", name, world.getTick(), e);
              }
            });
  }

  private void recordEntities(String name, Table table) {
    long stream = context.occasions().inTick("table " + name);
    context.work().allow(WorkBudget.PER_TICK);
    List<Formula> conditions = table.conditions.get();
    List<Formula> columns = table.columns.get();
    int number = 0;
    for (Formula formula : Stream.concat(conditions.stream(), columns.stream()).toList()) {
      formula.begin(Draws.stream(stream, number++));
    }
    RowDigests changes =
        table.spec.when() == TableSpec.When.ON_CHANGE
            ? new RowDigests(digests.getOrDefault(name, new long[0]))
            : null;
    Supplier<TableChunk> blank =
        () -> new TableChunk(name, table.spec.keep(), table.spec.columnNames(), world.getTick());
    TableChunk chunk = blank.get();
    for (Entity entity : filters.select(filterOf(table.spec)).toList()) {
      if (!conditions.isEmpty() && !conditions.get(0).test(entity)) {
        continue;
      }
      List<@Nullable Object> row = rowOf(entity);
      columns.forEach(column -> row.add(column.value(entity)));
      if (changes == null
          || changes.differs(entity.id(), row.subList(TableSpec.LEADING.size(), row.size()))) {
        chunk.add(row);
      }
      if (chunk.isFull()) {
        handOver(chunk);
        chunk = blank.get();
      }
    }
    if (chunk.count() > 0) {
      handOver(chunk);
    }
    if (changes != null) {
      digests.put(name, changes.finish());
    }
  }

  private List<@Nullable Object> rowOf(@Nullable Entity entity) {
    return new ArrayList<>(
        Arrays.asList(
            world.getTick(),
            entity,
            entity != null && world.contains(entity) ? world.keyOf(entity) : null));
  }

  private void recordEvents(List<Emitted> events) {
    recordedBytes = 0;
    catalog
        .all()
        .forEach(
            (name, table) -> {
              for (Emitted event :
                  host == null || table.spec.event() == null ? List.<Emitted>of() : events) {
                if (event.getEvent().equals(table.spec.event())) {
                  handOver(rowOf(name, table.spec, event));
                }
              }
            });
  }

  private TableChunk rowOf(String name, TableSpec spec, Emitted event) {
    List<String> columns = new ArrayList<>(TableSpec.LEADING);
    List<@Nullable Object> row = rowOf(event.getSource());
    event
        .getData()
        .forEach(
            (field, value) -> {
              columns.add(TableSpec.LEADING.contains(field) ? "data." + field : field);
              row.add(value);
            });
    TableChunk chunk = new TableChunk(name, spec.keep(), columns, world.getTick());
    chunk.add(row);
    return chunk;
  }

  private void handOver(TableChunk chunk) {
    if (host != null) {
      if (chunk.isFull()) {
        recordedBytes += chunk.bytes();
        memory.beforeHolding(recordedBytes);
      }
      host.accept(chunk);
    }
  }

  /**
   * Returns the row digests of the tables that record changes, as an immutable tree for a snapshot.
   */
  Map<String, Object> save() {
    Map<String, Object> saved = new TreeMap<>();
    digests.forEach((name, known) -> saved.put(name, RowDigests.write(known)));
    return saved;
  }

  void restore(Node saved) {
    saved.members().forEach((name, known) -> digests.put(name, RowDigests.read(known)));
  }
}
