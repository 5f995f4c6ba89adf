package dev.orrery.extension;

import static dev.orrery.ecs.Reference.Option.DIES_WITH_TARGET;
import static dev.orrery.ecs.Refusals.assertRefused;
import static dev.orrery.ecs.Refusals.failAtomically;
import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.extension.Modules.worldWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.orrery.ecs.Declaration;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Reference;
import dev.orrery.ecs.Unique;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A module's terms hold however a component is written. */
class WritePathsTest {
  record Seat(Entity table, long number) {
    Map<String, Object> fields() {
      return Map.of("table", table, "number", number);
    }
  }

  /** Each gives the seat to the guest, or to a new entity. */
  enum Path {
    SPAWN,
    NAMED_SPAWN,
    COPY,
    SET,
    NAMED_SET,
    PATCH,
    UPDATE,
    DEFER;

    void write(World world, Entity guest, Seat seat) {
      switch (this) {
        case SPAWN -> world.spawn(seat);
        case NAMED_SPAWN -> world.blueprint().set("seat", seat.fields()).spawn();
        case COPY -> world.blueprint().set(seat).copy(guest);
        case SET -> world.set(guest, seat);
        case NAMED_SET -> world.set(guest, "seat", seat.fields());
        case PATCH -> world.patch(guest, Map.of("seat", seat.fields()));
        case UPDATE ->
            world.query(Seat.class).updateWithEntity((e, old) -> e.equals(guest) ? seat : old);
        case DEFER -> world.defer(guest, () -> world.set(guest, seat));
      }
    }

    boolean spawns() {
      return this == SPAWN || this == NAMED_SPAWN || this == COPY;
    }
  }

  private final List<String> hooked = new ArrayList<>();
  private Reference guests;
  private Unique<Seat> seats;
  private World world;
  private Entity left;
  private Entity right;
  private Entity guest;

  @BeforeEach
  void seatTwoGuests() {
    world =
        worldWith(
            installation -> {
              Declaration<Seat> seat =
                  installation
                      .declare(Seat.class)
                      .check(WritePathsTest::check)
                      .onWrite(this::react);
              guests = seat.reference("table", DIES_WITH_TARGET);
              seats = seat.unique();
            });
    left = world.spawn();
    right = world.spawn();
    guest = world.spawn(new Seat(left, 1));
    world.spawn(new Seat(left, 2));
    hooked.clear();
  }

  private static void check(Entity entity, Seat seat) {
    if (seat.number < 0) {
      throw WorldException.invalid("No such seat.");
    }
  }

  private void react(Entity entity, Seat seat, Seat old) {
    if (seat != null && seat.number == 13) {
      throw WorldException.conflict("Unlucky.");
    }
    hooked.add(
        entity.id()
            + ": "
            + (old == null ? null : old.number)
            + " to "
            + (seat == null ? null : seat.number));
  }

  @ParameterizedTest
  @EnumSource
  void hooksAndIndexesFollowADirectWrite(Path path) {
    path.write(world, guest, new Seat(right, 7));
    assertSeated(path);
  }

  @ParameterizedTest
  @EnumSource
  void hooksAndIndexesFollowACommand(Path path) {
    world.addSystem(
        "usher",
        tick -> {
          path.write(world, guest, new Seat(right, 7));
          assertThat(hooked).isEmpty();
        });
    world.tick();
    assertSeated(path);
  }

  private void assertSeated(Path path) {
    Entity holder = path.spawns() ? new Entity(5) : guest;
    assertThat(hooked).containsExactly(path.spawns() ? "5: null to 7" : "3: 1 to 7");
    assertThat(guests.holders(right)).containsExactly(holder);
    assertThat(guests.count(left)).isEqualTo(path.spawns() ? 2 : 1);
    assertThat(seats.find(new Seat(right, 7))).isEqualTo(holder);
    assertThat(seats.find(new Seat(left, 1))).isEqualTo(path.spawns() ? guest : null);
  }

  @ParameterizedTest
  @EnumSource
  void aRefusedOrFailedWriteLeavesNoTrace(Path path) {
    String before = everything();
    List<Seat> wrong =
        List.of(
            new Seat(right, -1),
            new Seat(new Entity(99), 7),
            new Seat(left, 2),
            new Seat(right, 13));
    world
        .observe()
        .onAny(
            change -> {
              throw new AssertionError(change);
            });

    for (Seat seat : wrong) {
      long skipped = world.getSkippedCommands();
      // An update's write of a hooked component is a command, which is skipped and not thrown.
      Throwable refusal =
          catchThrowableOfType(WorldException.class, () -> path.write(world, guest, seat));
      assertThat(refusal == null).isEqualTo(path == Path.UPDATE);
      assertThat(world.getSkippedCommands() - skipped).isEqualTo(path == Path.UPDATE ? 1 : 0);
    }
    failAtomically(
        world,
        () -> {
          path.write(world, guest, new Seat(right, 7));
          world.despawn(left);
        });
    world.flush();

    assertThat(everything()).isEqualTo(before);
    assertThat(world.spawn()).isEqualTo(new Entity(5));
  }

  private String everything() {
    return List.of(
            world.capture(world.group().toList()),
            guests.targets(),
            guests.holders(left),
            Stream.of(new Seat(left, 1), new Seat(left, 2), new Seat(right, 7), new Seat(right, 13))
                .map(seats::find)
                .toList())
        .toString();
  }

  @Test
  void aRefusalHasTheKindOfItsCauseAndThePathOfTheComponent() {
    assertThat(
            assertRefused(INVALID, () -> world.spawn(new Seat(left, -1)), "No such seat.")
                .getPath())
        .containsExactly("seat");
    assertRefused(INVALID, () -> world.spawn(new Seat(null, 1)), "seat.table", "living entity");
    assertRefused(CONFLICT, () -> world.spawn(new Seat(left, 1)), "entity 3", "unique");
  }

  @Test
  void aBulkSpawnThatIsRefusedHalfwayLeavesNoTrace() {
    assertRefused(
        CONFLICT,
        () -> world.blueprint().set(new Seat(right, 1)).set("name", "twin").spawn(2),
        "unique");
    assertThat(guests.count(right)).isZero();
    assertThat(world.getComponents().typeOf("name")).isNull();
    assertThat(world.spawn()).isEqualTo(new Entity(5));
  }

  @Test
  void aRemovalIsHookedAndAnEqualValueOrADespawnIsNot() {
    world.set(guest, new Seat(left, 1));
    world.remove(guest, Seat.class);
    world.despawn(new Entity(4));
    assertThat(hooked).containsExactly("3: 1 to null");
    assertThat(guests.targets()).isEmpty();
    assertThat(seats.find(new Seat(left, 2))).isNull();
  }

  @Test
  void chunksMayReadItButNotWriteIt() {
    assertRefused(
        INVALID,
        () ->
            world
                .query(Seat.class)
                .chunks(
                    chunk -> {
                      assertThat(chunk.readLongs("seat.table")[0]).isEqualTo(left.id());
                      chunk.writeLongs("seat.number");
                    }),
        "Use update or set");
  }

  @Test
  void aLookupFindsAWaitingSpawnUntilItIsDropped() {
    Seat seat = new Seat(right, 7);
    world.addSystem(
        "usher",
        tick -> {
          Entity waiting = world.spawn(seat);
          assertThat(seats.find(seat)).isEqualTo(waiting);
          throw new IllegalArgumentException("broken");
        });
    assertThatThrownBy(world::tick).hasMessageEndingWith(": broken");
    assertThat(seats.find(seat)).isNull();
  }
}
