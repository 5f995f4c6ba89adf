package dev.orrery.ecs;

import static dev.orrery.ecs.Refusals.failAtomically;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObserverTest {
  record Hp(int value) {}

  record Shield() {}

  record Target(Entity entity) {}

  private final World world = World.builder().build();
  private final Entity entity = world.spawn(new Hp(10));
  private final List<String> told = new ArrayList<>();

  private void hear(Change change) {
    told.add(change.toString());
  }

  private void observeHp() {
    ValueObserver<Hp> hp = world.observe(Hp.class);
    hp.onAdd((e, now) -> told.add("add " + now.value));
    hp.onChange((e, now, old) -> told.add(old.value + " to " + now.value));
    hp.onRemove((e, old) -> told.add("remove " + old.value));
  }

  private List<String> flushed() {
    world.flush();
    List<String> heard = List.copyOf(told);
    told.clear();
    return heard;
  }

  @Test
  void anAddWaitsForTheWholeFilter() {
    world.observe("a", "b").onAdd(this::hear);
    world.set(entity, "a", 1);
    assertThat(flushed()).isEmpty();
    world.set(entity, "b", 2);
    assertThat(flushed()).containsExactly("ADD: entity 1 {} -> entity 1 {a=1.0, b=2.0}");
  }

  @ParameterizedTest
  @CsvSource({"7, 3, 10 to 3", "7, 10,", "7, , remove 10", ", 4, 10 to 4", ", 10,"})
  void twoWritesAreToldAsTheirNetChange(Integer first, Integer second, String event) {
    observeHp();
    for (Integer value : Arrays.asList(first, second)) {
      world.set(entity, "hp", value == null ? null : new Hp(value));
    }
    assertThat(flushed()).isEqualTo(Stream.ofNullable(event).toList());
  }

  @Test
  void aRemoveCarriesTheValuesAndKeyOfADeadEntity() {
    Entity hero = world.blueprint().key("hero").set("sprite", "s").spawn();
    world
        .observe("sprite")
        .onRemove(
            c ->
                told.add(
                    c.getOld().getKey()
                        + " "
                        + c.getOld().getOrNull("sprite")
                        + " "
                        + c.isDespawned()));
    world.set(hero, "sprite", "t");
    world.despawn(hero);
    assertThat(flushed()).containsExactly("hero s true");
  }

  @Test
  void anEntityThatComesAndGoesRaisesNothing() {
    observeHp();
    world.despawn(world.spawn(new Hp(1)));
    assertThat(flushed()).isEmpty();
  }

  @Test
  void nanEqualsNanAndZeroDiffersFromMinusZero() {
    world.patch(entity, Map.of("a", Double.NaN, "b", 0.0));
    world.observe("a", "b").onChange(change -> told.addAll(change.getChanged()));
    world.query(world.store("a", Double.class)).update(a -> -a);
    world.query(world.store("b", Double.class)).update(b -> -b);
    assertThat(flushed()).containsExactly("b");
  }

  @Test
  void theWatchedComponentsAreThoseRequiredOrChosenOrAll() {
    world.observe("hp").onChange(change -> told.add("required " + change.getChanged()));
    world
        .observe("hp")
        .watching("speed")
        .onChange(change -> told.add("chosen " + change.getChanged()));
    world.observe().onChange(change -> told.add("all " + change.getChanged()));
    world.set(entity, "speed", 1);
    assertThat(flushed()).containsExactly("chosen [speed]", "all [speed]");
    world.set(entity, new Hp(1));
    assertThat(flushed()).containsExactly("required [hp]", "all [hp]");
  }

  @Test
  void withoutTurnsAnAddIntoARemove() {
    world
        .observe(Hp.class)
        .without(Shield.class)
        .onRemove((e, old) -> told.add("covered " + old.value));
    world
        .observe(Hp.class)
        .with(Shield.class)
        .onAddOrChange((e, now, old) -> told.add(now + " was " + old));
    world.set(entity, new Shield());
    assertThat(flushed()).containsExactly("covered 10", "Hp[value=10] was null");
    world.set(entity, new Hp(9));
    assertThat(flushed()).containsExactly("Hp[value=9] was Hp[value=10]");
  }

  @Test
  void aTickFlushesBeforeAndAfterItsSystems() {
    observeHp();
    world.addSystem(
        "hurt",
        tick -> {
          told.add("system");
          world.set(entity, new Hp(8));
        });
    world.set(entity, new Hp(9));
    world.tick();
    assertThat(told).containsExactly("10 to 9", "system", "9 to 8");
  }

  @Test
  void observersAreToldInTheOrderAddedEachInIdOrder() {
    Entity second = world.spawn(new Hp(10), new Shield());
    world.observe("hp").onChange(change -> told.add("a" + change.getEntity().id()));
    world.observe("hp").onChange(change -> told.add("b" + change.getEntity().id()));
    world.set(second, new Hp(1));
    world.set(entity, new Hp(1));
    assertThat(flushed()).containsExactly("a1", "a2", "b1", "b2");
  }

  @Test
  void aRoundsEventsAreFixedWhileTheWorldMovesOn() {
    world
        .observe(Hp.class)
        .onChange(
            (e, now, old) -> {
              told.add("clamp " + now.value);
              world.set(e, new Hp(Math.max(0, now.value)));
            });
    world
        .observe(Hp.class)
        .onChange(
            (e, now, old) ->
                told.add("told " + now.value + ", reads " + world.get(e, Hp.class).value));
    world.set(entity, new Hp(-5));
    assertThat(flushed())
        .containsExactly("clamp -5", "told -5, reads 0", "clamp 0", "told 0, reads 0");
  }

  @Test
  void othersHearOnceOfAllThatAnObserverDoesBeforeItClosesItself() {
    Entity victim = world.spawn(new Hp(5));
    Entity bystander = world.spawn(new Hp(6));
    List<Registration> self = new ArrayList<>();
    self.add(
        world
            .observe("shield")
            .onAdd(
                change -> {
                  world.spawn(new Hp(1));
                  world.despawn(victim);
                  world.set(entity, new Hp(2));
                  self.get(0).close();
                }));
    observeHp();
    world.set(entity, new Shield());
    world.set(bystander, new Shield());
    assertThat(flushed()).containsExactly("add 1", "10 to 2", "remove 5");
  }

  @Test
  void anObserverAddedLateHearsOfNothingEarlier() {
    world.observe("hp").onAny(change -> {});
    world.spawn(new Hp(1));
    world.set(entity, new Hp(9));
    observeHp();
    world.set(entity, new Hp(8));
    assertThat(flushed()).containsExactly("9 to 8");
  }

  @Test
  void sixteenRoundsAreAllowed() {
    world
        .observe(Hp.class)
        .onChange((e, now, old) -> world.set(e, new Hp(Math.max(0, now.value - 1))));
    world.set(entity, new Hp(15));
    world.flush();
    assertThat(world.get(entity, Hp.class)).isEqualTo(new Hp(0));
    world.set(entity, new Hp(16));
    assertThatThrownBy(world::flush).hasMessageContaining("after 16 rounds");
  }

  @Test
  void aRestlessFlushNamesTheWritersAndStillServesStreams() {
    world.observe("hp").named("reader").onChange(change -> {});
    world
        .observe(Hp.class)
        .named("grower")
        .onChange((e, now, old) -> world.set(e, new Hp(now.value + 1)));
    world.observe("hp").onFlush(changes -> changes.forEach(this::hear));
    world.set(entity, new Hp(0));
    assertThatThrownBy(world::flush)
        .isInstanceOf(SystemFailedException.class)
        .hasMessageContaining("grower")
        .hasMessageNotContaining("reader");
    assertThat(flushed())
        .containsExactly("CHANGE: entity 1 {hp={value=10}} -> entity 1 {hp={value=16}}");
  }

  @Test
  void anObserverThatThrowsDoesNotSilenceTheOthers() {
    world
        .observe("hp")
        .named("bad")
        .onChange(
            change -> {
              throw new IllegalArgumentException("broken");
            });
    observeHp();
    world.set(entity, new Hp(9));
    assertThatThrownBy(world::flush).hasMessage("Observer 'bad' failed in tick 0: broken");
    assertThat(flushed()).containsExactly("10 to 9");
  }

  @Test
  void aReferentsDeathIsAChangeOnlyToAMirrorAndOldValuesKeepItsId() {
    Entity hunter = world.spawn(new Target(entity));
    world.observe("target").onAny(this::hear);
    Registration mirror = world.observe("target").onFlush(changes -> told.add("mirror " + changes));
    world.despawn(entity);
    assertThat(flushed())
        .containsExactly(
            "mirror [CHANGE: entity 2 {target={entity=entity 1}} -> entity 2 {target={entity=null}}]");
    mirror.close();
    world.despawn(hunter);
    assertThat(flushed())
        .containsExactly("REMOVE: entity 2 {target={entity=entity 1}} -> entity 2 {}");
  }

  @Test
  void aMirrorMayNotWrite() {
    world.observe().onFlush(changes -> world.despawn(entity));
    world.spawn();
    assertThatThrownBy(world::flush).hasMessageContaining("onFlush only reads");
    assertThat(world.despawn(entity)).isTrue();
  }

  @Test
  void aFieldThatAFailedWriteAddedIsInNoEvent() {
    world.set(entity, "stats", Map.of("a", 1));
    world.observe("stats").onChange(this::hear);
    failAtomically(world, () -> world.set(entity, "stats", Map.of("b", 1)));
    world.set(entity, "stats", Map.of("a", 2));
    assertThat(flushed())
        .containsExactly("CHANGE: entity 1 {stats={a=1.0}} -> entity 1 {stats={a=2.0}}");
  }
}
