package dev.orrery.spec.internal.commands;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Simulation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A batch of updates, called readings, to existing entities. Readings apply in order, and by
 * default a rejected one does not stop the others.
 *
 * <p>The batch is split into rounds wherever an entity appears again. Each round is an atomic write
 * followed by a flush, so observers see every reading. An all-or-nothing feed with several rounds
 * is first checked in a dry run.
 *
 * @param newer the path of a field, such as a timestamp, that each reading must increase; or null
 * @param allOrNothing whether one rejected reading fails the whole feed
 */
public record FeedCommand(List<Reading> readings, @Nullable String newer, boolean allOrNothing)
    implements Command {
  /**
   * An update to one entity.
   *
   * @param entity the entity's key, or its id as a Long; null if the row has neither
   * @param fault why the row could not be parsed, or null
   */
  public record Reading(
      int index, @Nullable Object entity, @Nullable Object components, @Nullable String fault) {
    /** Parses a row. A malformed row does not throw, but yields a reading with a fault. */
    public static Reading parse(int index, Node row) {
      Object entity =
          row.value() instanceof Map<?, ?> keys
              ? (keys.get("key") != null ? keys.get("key") : keys.get("id"))
              : null;
      try {
        row.allowing(
            "a reading", List.of("key", "id", "components"), " Components go under 'components'.");
        if (!(row.get("key").isPresent() ? entity instanceof String : entity instanceof Long)) {
          throw row.refuse("A reading needs a key, which is text, or an id.");
        }
        return new Reading(index, entity, row.get("components").map(), null);
      } catch (WorldException e) {
        return new Reading(
            index,
            entity instanceof String || entity instanceof Long ? entity : null,
            null,
            e.getMessage());
      }
    }
  }

  /** Thrown when an all-or-nothing feed has a rejected reading. */
  public static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** The rejected readings, in the form that a reply lists them. */
    public final transient List<?> rejected;

    Refused(List<Node> rejected) {
      super(
          "Nothing was applied, as %d readings were rejected. The first has the index %s: %s"
              .formatted(
                  rejected.size(),
                  rejected.get(0).get("index").value(),
                  rejected.get(0).get("detail").text()),
          null,
          false,
          false);
      this.rejected = rejected.stream().map(Node::value).toList();
    }
  }

  @Override
  public Supplier<Outcome> runOn(Simulation simulation, Host host) {
    return runWith(UnaryOperator.identity(), simulation, host);
  }

  /** Runs the feed, with {@code prepared} adding what must be written before its first reading. */
  Supplier<Outcome> runWith(UnaryOperator<Command> prepared, Simulation simulation, Host host) {
    List<List<Reading>> rounds = rounds(simulation.world());
    if (allOrNothing && rounds.size() > 1) {
      var unused = Trial.of(simulation, () -> prepared.apply(this).applyTo(simulation));
    }
    NearMisses typos = new NearMisses(simulation);
    List<Object> rejected = new ArrayList<>();
    for (int i = 0; i < rounds.size(); i++) {
      try {
        Command round = new FeedCommand(rounds.get(i), newer, allOrNothing && i == 0);
        Outcome outcome = host.write(i == 0 ? prepared.apply(round) : round, i == 0).get();
        rejected.addAll((List<?>) requireNonNull(outcome.body()));
      } catch (WorldException refusal) {
        if (i == 0) {
          throw refusal;
        }
        rounds
            .get(i)
            .forEach(reading -> rejected.add(rejection(reading, "invalid", refusal.getMessage())));
      }
    }
    return () ->
        new Outcome(
            false,
            typos.addTo(
                Json.object(
                    "tick",
                    simulation.world().getTick(),
                    "applied",
                    readings.size() - rejected.size(),
                    "rejected",
                    rejected)));
  }

  /**
   * Empties the readings that were rejected. A replay has no limits, so it could otherwise accept
   * one that a limit has rejected.
   */
  @Override
  public @Nullable Command asApplied(Outcome outcome) {
    Set<Long> rejected =
        Node.root(outcome.body()).get("rejected").elements().stream()
            .map(row -> row.get("index").whole(0, 0, Integer.MAX_VALUE))
            .collect(Collectors.toSet());
    return rejected.isEmpty()
        ? null
        : new FeedCommand(
            readings.stream()
                .map(
                    row ->
                        rejected.contains((long) row.index)
                            ? new Reading(row.index, row.entity, null, "It was rejected.")
                            : row)
                .toList(),
            newer,
            false);
  }

  /** Splits the readings into consecutive rounds, in which no entity appears twice. */
  private List<List<Reading>> rounds(World world) {
    List<List<Reading>> rounds = new ArrayList<>();
    Set<Object> seen = new HashSet<>();
    int start = 0;
    for (int i = 0; i < readings.size(); i++) {
      Object entity = readings.get(i).entity;
      if (entity instanceof String key && world.find(key) != null) {
        // Another reading may name the same entity by its id.
        entity = world.entity(key).id();
      }
      if (entity != null && !seen.add(entity)) {
        rounds.add(readings.subList(start, i));
        start = i;
        seen = new HashSet<>(Set.of(entity));
      }
    }
    rounds.add(readings.subList(start, readings.size()));
    return rounds;
  }

  /** Applies all readings with no flush between them. The outcome is the list of rejections. */
  @Override
  public Supplier<Outcome> applyTo(Simulation simulation) {
    World world = simulation.world();
    NewerField recency = newer == null ? null : new NewerField(world, newer);
    List<Object> rejected = new ArrayList<>();
    for (Reading reading : readings) {
      Object rejection = apply(simulation, reading, recency);
      if (rejection != null) {
        rejected.add(rejection);
      }
    }
    if (allOrNothing && !rejected.isEmpty()) {
      throw new Refused(Node.root(rejected).elements());
    }
    return () -> new Outcome(false, rejected);
  }

  /**
   * Applies one reading. Returns null on success, and otherwise a description of why it was
   * rejected.
   */
  private static @Nullable Object apply(
      Simulation simulation, Reading reading, @Nullable NewerField recency) {
    if (reading.fault != null) {
      return rejection(reading, "invalid", reading.fault);
    }
    World world = simulation.world();
    Entity entity =
        reading.entity instanceof Long id
            ? simulation.findOrNull(id.toString())
            : world.find(String.valueOf(reading.entity));
    if (entity == null) {
      return rejection(
          reading,
          "unknown",
          "No entity has this "
              + (reading.entity instanceof Long ? "id" : "key")
              + ", and a feed makes none. Spawn it with POST.");
    }
    Node components = Node.root(reading.components);
    try {
      if (recency != null && !recency.isRaisedBy(entity, components)) {
        return rejection(reading, "stale", "Its " + recency.path + " is not past the entity's.");
      }
      world.patch(entity, components.sortedMap());
      return null;
    } catch (WorldException refusal) {
      return rejection(reading, "invalid", refusal.getMessage());
    }
  }

  private static Object rejection(Reading reading, String reason, @Nullable String detail) {
    return Json.object(
        "index", (long) reading.index, "key", reading.entity, "reason", reason, "detail", detail);
  }
}
