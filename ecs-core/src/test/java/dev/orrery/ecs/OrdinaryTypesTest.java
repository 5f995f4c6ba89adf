package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.Snapshots.saved;
import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class OrdinaryTypesTest {
  record Reading(Instant at, @Nullable Double value, @Nullable Vec2 place, @Nullable String note) {}

  record Invoice(UUID id, BigDecimal total, Duration term) {}

  @SuppressWarnings("ArrayRecordComponent") // Arrays are what is tested.
  @AsData
  record Inventory(Map<String, Integer> items, Set<String> badges, int[] slots) {}

  sealed interface Task {}

  record Idle() implements Task {}

  record Follow(Entity leader, double distance) implements Task {}

  record Order(Task task) {}

  @AsData(DateAsText.class)
  record Lease(LocalDate until) {}

  static class DateAsText implements DataConverter<LocalDate, String> {
    @Override
    public String toData(LocalDate date) {
      return date.toString();
    }

    @Override
    public LocalDate fromData(String text) {
      return LocalDate.parse(text);
    }
  }

  record Bag(Map<String, Integer> items) {}

  @AsData
  record Broken(Thread thread) {}

  private static final Instant NOON = Instant.parse("2026-01-31T12:00:00.000000001Z");
  private final World world = World.builder().build();

  static Stream<Object> values() {
    return Stream.of(
        new Reading(NOON, 0.0, new Vec2(1, 2), ""),
        new Reading(Instant.MAX, null, null, null),
        new Reading(null, 1.0, null, null),
        new Invoice(
            new UUID(1, 2), new BigDecimal("12345678901234567890.10"), Duration.ofNanos(-5)),
        new Order(new Idle()),
        new Order(new Follow(new Entity(1), 2)),
        new Order(null),
        new Lease(LocalDate.of(2026, 2, 28)),
        new Inventory(Map.of("b", 1, "a", 2), Set.of("y", "x"), new int[] {3, 1}));
  }

  @ParameterizedTest
  @MethodSource("values")
  void aValueComesBackFromColumnsSnapshotsAndItsPlainForm(Object value) {
    Entity entity = world.spawn(value);
    String name = world.store(value.getClass()).getName();
    World copy = World.builder().restore(saved(world));
    assertThat(copy.checksum()).isEqualTo(world.checksum());
    copy.set(entity, name, world.get(entity, name));
    assertThat(copy.checksum()).isEqualTo(world.checksum());
    assertThat((Object) copy.get(entity, value.getClass()))
        .usingRecursiveComparison()
        .isEqualTo(value);
    Type type = world.getComponents().typeOf(name);
    assertThat(Type.parse(type.toString())).isEqualTo(type);
  }

  @Test
  void everyValueHasAChecksumOfItsOwn() {
    assertThat(
            Stream.concat(
                    values(),
                    Stream.of(
                        new Reading(NOON, null, new Vec2(1, 2), ""),
                        new Reading(NOON, 0.0, new Vec2(1, 2), null)))
                .map(
                    value -> {
                      World own = World.builder().build();
                      own.spawn(value);
                      return own.checksum();
                    }))
        .doesNotHaveDuplicates();
  }

  @Test
  void aMissingValueIsNullAndNotZero() {
    world.getComponents().declare("probe", Type.parse("{value: float?, count: int}"));
    Entity entity = world.blueprint().set("probe", Map.of()).spawn();
    assertThat(world.get(entity, "probe")).hasToString("{value=null, count=0}");
    world.patch(entity, Map.of("probe", Map.of("value", 0)));
    world.patch(entity, Map.of("probe", Map.of("count", 2)));
    assertThat(world.get(entity, "probe")).hasToString("{value=0.0, count=2}");
    world.patch(entity, Map.of("probe", Collections.singletonMap("value", null)));
    assertThat(world.get(entity, "probe")).hasToString("{value=null, count=2}");
    assertRefused(
        INVALID,
        () -> world.patch(entity, Map.of("probe", Collections.singletonMap("count", null))),
        "probe.count");
  }

  @Test
  void anOffsetIsReadInEachUsualSpelling() {
    Entity entity = world.spawn(new Reading(NOON, null, null, null));
    for (String time :
        List.of(
            "09:30:00",
            "09:30:00Z",
            "15:00:00+05:30",
            "15:00:00+0530",
            "04:30:00.000-05",
            "10:30+01:00[Europe/Zurich]")) {
      world.patch(entity, Map.of("reading", Map.of("at", "2026-01-31T" + time)));
      assertThat(world.get(entity, Reading.class).at()).as(time).isEqualTo("2026-01-31T09:30:00Z");
    }
    assertRefused(
        INVALID,
        () -> world.patch(entity, Map.of("reading", Map.of("at", "2026-02-30T09:30+0100"))),
        "reading.at");
  }

  @Test
  void writesByNameAreCheckedAndNameThePlace() {
    Entity entity =
        world.spawn(
            new Order(new Idle()), new Lease(LocalDate.EPOCH), new Reading(NOON, null, null, null));
    world.patch(
        entity,
        Map.of(
            "order",
            Map.of("task", Map.of("follow", Map.of("distance", 3))),
            "reading",
            Map.of("at", "2026-01-31 10:30+01:00")));
    assertThat(world.get(entity, Order.class)).isEqualTo(new Order(new Follow(null, 3)));
    assertThat(world.get(entity, Reading.class).at())
        .isEqualTo(Instant.parse("2026-01-31T09:30:00Z"));
    assertRefused(
        INVALID,
        () -> world.set(entity, "order", Map.of("task", Map.of())),
        "order.task",
        "exactly one of");
    assertRefused(
        INVALID,
        () -> world.set(entity, "lease", Map.of("until", "soon")),
        "lease",
        "refuses the value");
    assertRefused(
        INVALID,
        () -> world.set(entity, "reading", Map.of("at", 1_769_851_800_000L)),
        "reading.at",
        "seconds since 1970");
  }

  @Test
  void whatCanBeChangedInPlaceStaysAnObjectAndTheWayOutIsNamed() {
    Map<String, Integer> items = new HashMap<>();
    Entity entity = world.spawn(new Bag(items));
    world.get(entity, Bag.class).items().put("rope", 1);
    assertThat(items).containsEntry("rope", 1);
    assertRefused(CONFLICT, world::snapshot, "Bag.items", "@AsData");
    assertRefused(INVALID, () -> world.store(Broken.class), "Thread", "DataConverter");
  }

  @Test
  void aQueryForASupertypeThatCanNeverMatchIsRefused() {
    Query1<Task> tasks = world.query(Task.class);
    assertThat(tasks.count()).isZero();
    Entity entity = world.spawn(new Idle());
    assertRefused(INVALID, () -> tasks.each(task -> {}), "Query Idle", "world.store(Task.class)");
    world.store(Task.class).set(entity, new Follow(entity, 1));
    assertThat(tasks.toList()).containsExactly(entity);
  }
}
