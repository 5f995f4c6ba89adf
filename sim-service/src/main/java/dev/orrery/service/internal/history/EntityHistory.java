package dev.orrery.service.internal.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.memory.ResultSize;
import dev.orrery.service.internal.store.JournalEntry;
import dev.orrery.spec.internal.commands.CommandFormat;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A query that lists the changes to one entity over a range of past ticks, and what made each
 * change. During a replay, it compares the entity's components after every request, system and
 * rule. A key refers to whichever entity has that key at the time.
 */
public final class EntityHistory implements PastReader.Question<Object> {
  private static final long BYTES_PER_CHANGE = 400;

  /** A page ends with the tick in which its changes pass this size. */
  private static final long BYTES_PER_PAGE = 16 << 20;

  /**
   * The parameters of the query.
   *
   * @param select the components to follow; null for all
   * @param limit the number of changes after which the query stops, at the end of the tick that it
   *     has reached
   */
  public record Asked(String entity, @Nullable List<String> select, int limit) {}

  private final Asked asked;
  private final long from;
  private final long to;
  private final Lease lease;
  private final List<Object> changes = new ArrayList<>();

  private @Nullable Simulation copy;
  private Map<String, @Nullable Object> initial = Map.of();
  private Map<String, @Nullable Object> last = Map.of();
  private boolean seen;
  private long bytes;

  /**
   * The last journal entry that was parsed for its author. A feed reports its entry once for each
   * round.
   */
  private long describedSeq = -1;

  private Object described = Map.of();

  /** Creates a query over a range of ticks, whose memory is charged to a lease. */
  public EntityHistory(Asked asked, long from, long to, Lease lease) {
    this.asked = asked;
    this.from = from;
    this.to = to;
    this.lease = lease;
  }

  @Override
  public long firstTick() {
    return from - 1;
  }

  @Override
  public long lastTick() {
    return to;
  }

  @Override
  public void began(Simulation next, boolean atCreation) {
    boolean first = copy == null;
    copy = next;
    next.world()
        .access()
        .afterEachWriter(name -> look(() -> by(next.hasRule(name) ? "rule" : "system", name)));
    if (first && !atCreation) {
      last = read(next);
      initial = last;
    } else {
      look(() -> first ? by("request", "create") : by("unknown", ""));
    }
  }

  private static Object by(String kind, String name) {
    return Json.object("kind", kind, "name", name);
  }

  @Override
  public void wrote(JournalEntry entry) {
    look(
        () -> {
          if (describedSeq != entry.seq()) {
            describedSeq = entry.seq();
            described = CommandFormat.describeRequest(entry.text());
          }
          return described;
        });
  }

  @Override
  public boolean tickEnded() {
    return changes.size() < asked.limit && bytes < BYTES_PER_PAGE;
  }

  private void look(Supplier<Object> author) {
    Simulation simulation = requireNonNull(copy);
    long tick = simulation.world().getTick();
    Map<String, @Nullable Object> now = read(simulation);
    if (tick < from) {
      initial = now;
    } else if (!now.equals(last)) {
      Object by = author.get();
      Set<String> names = new LinkedHashSet<>(now.keySet());
      names.addAll(last.keySet());
      for (String name : names) {
        if (!Objects.equals(now.get(name), last.get(name))) {
          bytes += BYTES_PER_CHANGE + ResultSize.of(now.get(name));
          lease.resize(Math.max(lease.bytes(), bytes));
          changes.add(
              Json.object(
                  "tick",
                  tick,
                  "component",
                  name,
                  "value",
                  now.get(name),
                  "old",
                  last.get(name),
                  "by",
                  by));
        }
      }
    }
    last = now;
  }

  private Map<String, @Nullable Object> read(Simulation simulation) {
    Entity entity = simulation.findOrNull(asked.entity);
    seen |= entity != null;
    if (entity == null) {
      return Map.of();
    }
    Map<String, @Nullable Object> components =
        new LinkedHashMap<>(
            Json.components(simulation.capture(List.of(entity), asked.select).get(0)));
    // In a change, null stands for both a missing value and a missing component.
    components.values().removeIf(Objects::isNull);
    return components;
  }

  @Override
  public Object answer(Simulation played) {
    if (!seen) {
      throw neverThere(asked.entity, from, to);
    }
    long reached = played.world().getTick();
    return Json.object(
        "from",
        from,
        "to",
        reached,
        "initial",
        initial,
        "changes",
        changes,
        "next",
        reached < to ? reached + 1 : null,
        "warnings",
        played.filters().warnAbout(requireNonNullElse(asked.select, List.of())));
  }

  static WorldException neverThere(String entity, long from, long to) {
    return new WorldException(
        WorldException.Kind.NOT_FOUND,
        "There was no entity %s from tick %d to %d. Check its id or key."
            .formatted(Node.describe(entity), from, to));
  }
}
