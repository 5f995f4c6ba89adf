package dev.orrery.service;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Registration;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.testing.ServiceTest;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SubscriptionsTest extends ServiceTest {
  record Gold(long coins) {}

  private static final String BANK =
      """
      name: bank
      paused: true
      modules: [fuses]
      components: {gold: {coins: int}}
      rules:
        - {name: pay, args: {coins: int}, with: [gold], where: gold.coins >= args.coins, do: [
            {increase: {gold.coins: -args.coins}}, {emit: {event: paid, data: {coins: args.coins}}}]}
      """;

  private final Orrery orrery = SERVER.bean(Orrery.class);
  private final WorldHandle bank = orrery.create(BANK);
  private final List<WorldEvent> heard = new CopyOnWriteArrayList<>();

  private Registration subscription = () -> {};

  @AfterEach
  void unsubscribe() {
    subscription.close();
  }

  private void assertHeard(String... kinds) {
    eventually(
        () ->
            assertThat(heard)
                .extracting(event -> event.getClass().getSimpleName())
                .containsExactly(kinds));
  }

  @Test
  void theEventsOfTheStreamComeAsTypedValues() {
    Entity ann = bank.spawnWithKey("ann", new Gold(50));
    subscription =
        bank.subscribe(
            EventFilter.all().with(Gold.class).where("gold.coins > 10").initial(), heard::add);
    CallResult result = bank.call("pay", ann, Map.of("coins", 5));
    bank.set(ann, new Gold(1));
    assertHeard("Reset", "Added", "Synced", "Changed", "Emitted", "Synced", "Removed", "Synced");
    WorldEvent.Changed changed = (WorldEvent.Changed) heard.get(3);
    assertThat(List.of(changed.old().getOrNull(Gold.class), changed.entity().getOrNull(Gold.class)))
        .containsExactly(new Gold(50), new Gold(45));
    assertThat(changed.entity().getKey()).isEqualTo("ann");
    assertThat(result)
        .isEqualTo(
            new CallResult(
                true,
                List.of(new WorldEvent.Emitted("bank", 0, "paid", ann, Map.of("coins", 5L)))));
    assertThat(heard.get(4)).isEqualTo(result.emitted().get(0));
    assertThat(bank.call("pay", ann, Map.of("coins", 5)))
        .isEqualTo(new CallResult(false, List.of()));
  }

  @Test
  void aSubscriptionFollowsItsNameAndNotAForksPast() {
    subscription = orrery.world("twin").subscribe(EventFilter.emitted(), heard::add);
    Entity ann = bank.spawn(new Gold(9));
    bank.call("pay", ann, Map.of("coins", 1));
    bank.step(2);
    api.world("bank").send("POST", "/fork", "{name: twin, tick: 1}").expect(201);
    api.world("twin").spawn("{components: {fuse: {left: 1}}}");
    assertThatThrownBy(() -> orrery.world("twin").step(1)).hasMessageContaining("Boom");
    orrery.createOrReplace("name: twin").delete();
    assertHeard("Created", "Failed", "Deleted", "Created", "Deleted");
    assertThat(((WorldEvent.Failed) heard.get(1)).system()).isEqualTo("blow");
  }

  @Test
  void aFilterThatANewWorldLacksTheNamesForBeginsToMatchOnceItHasThem() {
    subscription =
        orrery
            .world("later")
            .subscribe(EventFilter.all().with(Gold.class).where("gold.coins > 1"), heard::add);
    WorldHandle later = orrery.create("{name: later, paused: true}");
    later.spawn(new Gold(0));
    later.spawn(new Gold(2));
    assertHeard("Created", "Reset", "Synced", "Added", "Synced");
  }

  @Test
  void aListenerMayThrowAndWrite() {
    Entity ann = bank.spawn(new Gold(0));
    subscription =
        bank.subscribe(
            EventFilter.all().with(Gold.class),
            event -> {
              if (event instanceof WorldEvent.Changed changed
                  && changed.entity().getOrNull(Gold.class).coins() < 5) {
                bank.set(ann, new Gold(changed.entity().getOrNull(Gold.class).coins() + 1));
              }
              throw new AssertionError("The listener always throws.");
            });
    bank.set(ann, new Gold(1));
    eventually(
        () ->
            assertThat(bank.<Gold>read(world -> world.get(ann, Gold.class)))
                .isEqualTo(new Gold(5)));
  }

  @Test
  void aListenerThatBlocksHoldsUpNothingAndIsToldWhatItLost() {
    CompletableFuture<Boolean> released = new CompletableFuture<>();
    subscription =
        bank.subscribe(
            EventFilter.all(),
            event -> {
              heard.add(event);
              released.join();
            });
    bank.spawnAll("{count: 40000, components: {gold: {coins: 9}}}");
    eventually(() -> assertThat(heard).hasSize(1));
    IntStream.range(0, 3)
        .forEach(i -> bank.runOnce("{with: [gold], do: [{increase: {gold.coins: 1}}]}"));
    released.complete(true);
    eventually(
        () ->
            assertThat(heard)
                .hasSize(40_003)
                .endsWith(
                    new WorldEvent.Reset("bank", 0, "overflow"), new WorldEvent.Synced("bank", 0)));
  }

  @Test
  void aWrongFilterIsRefusedAndAClosedSubscriptionIsSilent() {
    assertThatThrownBy(() -> bank.subscribe(EventFilter.all().where("gold.cions > 1"), heard::add))
        .isInstanceOf(WorldException.class)
        .hasMessageContaining("Did you mean 'coins'");
    bank.subscribe(EventFilter.all(), heard::add).close();
    subscription = bank.subscribe(EventFilter.all(), heard::add);
    bank.spawn(new Gold(1));
    assertHeard("Added", "Synced");
  }

  @Test
  void aClassThatNoModuleUsesReadsBackAsItWasWrittenAlsoAfterAReplay() {
    record Order(int count, BigDecimal total, Instant at) {}
    Order order = new Order(1, new BigDecimal("1.50"), Instant.EPOCH);
    Entity placed = bank.spawn(order);
    bank.step(1);
    api.world("bank").send("POST", "/fork", "{name: replayed, tick: 0}").expect(201);
    for (WorldHandle handle : List.of(bank, orrery.world("replayed"))) {
      assertThat(handle.<Order>read(world -> world.get(placed, Order.class))).isEqualTo(order);
    }
  }

  @Test
  void nothingComesBetweenAReadAndItsWrites() {
    Entity ann = bank.spawn(new Gold(100));
    long paid =
        IntStream.range(0, 60)
            .parallel()
            .filter(
                i ->
                    bank.readThenWrite(
                        (world, writes) -> {
                          Gold gold = world.get(ann, Gold.class);
                          if (gold.coins() < 3) {
                            return false;
                          }
                          writes.set(ann, new Gold(gold.coins() - 3));
                          writes.spawn(new Gold(3));
                          return true;
                        }))
            .count();
    assertThat(paid).isEqualTo(33);
    assertThatThrownBy(
            () ->
                bank.readThenWrite(
                    (world, writes) -> {
                      writes.despawn(ann);
                      writes.set(new Entity(999), new Gold(0));
                      return true;
                    }))
        .isInstanceOf(WorldException.class);
    bank.step(1);
    api.world("bank").send("POST", "/fork", "{name: replayed, tick: 0}").expect(201);
    api.world("replayed")
        .eval("[entities(gold).size(), entities(gold).sum(o, o.gold.coins)]")
        .is("[34, 100]");
  }
}
