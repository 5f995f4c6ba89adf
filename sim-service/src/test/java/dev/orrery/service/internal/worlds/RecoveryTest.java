package dev.orrery.service.internal.worlds;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Installation;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldModule;
import dev.orrery.ecs.internal.access.WorldAccess;
import dev.orrery.service.internal.store.StoreLocation;
import dev.orrery.service.testing.Databases;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.DefinitionCommand;
import dev.orrery.spec.internal.commands.DefinitionKind;
import dev.orrery.spec.internal.commands.EntityCommand;
import dev.orrery.spec.internal.commands.FeedCommand;
import dev.orrery.spec.internal.commands.GraphCommand;
import dev.orrery.spec.internal.commands.MeasureRead;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.commands.PlayerCommand;
import dev.orrery.spec.internal.commands.RelationKey;
import dev.orrery.spec.internal.commands.RuleCommand;
import dev.orrery.spec.internal.commands.TreeCommand;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.model.EntitySpec;
import dev.orrery.spec.internal.model.WorldLimits;
import dev.orrery.spec.internal.rules.RuleSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.mock.web.MockHttpServletRequest;

@ParameterizedClass
@EnumSource(Databases.class)
class RecoveryTest {
  private static final String DICE =
      """
      components: {luck: float},
      rules: [{name: roll, with: [luck], do: [{increase: {luck: 'random()'}}]},
              {name: gift, args: {n: float}, with: [luck], do: [{increase: {luck: 'args.n * random()'}}]}]
      """;

  @Parameter Databases kind;
  private StoreLocation location;
  private Host host;

  record Count(long n) {}

  /** Adds a number that a test chooses to every count, or throws if that is 0. */
  record Counter(int version, IntSupplier stride) implements WorldModule {
    @Override
    public String getName() {
      return "counter";
    }

    @Override
    public int getVersion() {
      return version;
    }

    @Override
    public void install(Installation installation) {
      var counts = installation.getWorld().query(Count.class);
      installation
          .getWorld()
          .addSystem(
              "count", tick -> counts.update(count -> new Count(count.n + 60 / stride.getAsInt())));
    }
  }

  @BeforeEach
  void start(@TempDir Path folder) {
    location = kind.empty(folder);
    host = new Host(location, WorldLimits.DEFAULT, new Counter(1, () -> 1));
  }

  @AfterEach
  void stop() {
    if (host != null) {
      host.close();
    }
  }

  private void crashAndRestart(WorldModule... modules) {
    host.crash();
    host = new Host(location, WorldLimits.DEFAULT, modules);
  }

  private void createCounting() {
    host.create("w", "modules: [counter], entities: [{components: {count: {n: 0}}}]");
  }

  @Test
  void everyKindOfWriteIsReplayed() {
    host.create(
        "w",
        DICE
            + ", resources: {now: {type: timestamp, value: 2024-01-01}}, prefabs: {p: {components: {luck: 0}}}, players: {prefab: p, calls: [gift]}");
    Entity player = new Entity(5);
    RelationKey pair = new RelationKey("likes", "a", "b");
    List<Command> commands =
        List.of(
            new EntityCommand.Spawn(
                EntitySpec.parseAll(
                    Host.node("[{key: a, set: {luck: 'random()'}}, {key: b}, {key: c}, {key: d}]")),
                false),
            new EntityCommand.Spawn(
                EntitySpec.parseAll(Host.node("{key: a, components: {odd: .nan}}")), true),
            new EntityCommand.Patch("b", Host.node("{luck: 2, text: \"\\0 é😀\"}")),
            new PlayerCommand.Join("Ann", null, "digest"),
            new PlayerCommand.Call(player, "gift", Host.node("{n: 2}")),
            new PlayerCommand.Leave(player),
            new EntityCommand.Merge("b", Host.node("{cfg: {mode: eco}}")),
            new Command.Conditional(
                "b", List.of("*"), new EntityCommand.Patch("b", Host.node("{luck: 4}"))),
            new FeedCommand(
                List.of(FeedCommand.Reading.parse(0, Host.node("{key: b, components: {luck: 9}}"))),
                "luck",
                false),
            new Command.SetClock("now", "2024-01-31T12:00:00Z"),
            new EntityCommand.SetComponent("c", "big", Host.node("1e19")),
            new EntityCommand.SetComponent("b", "text", Node.root(null)),
            new DefinitionCommand.Define(DefinitionKind.RESOURCES, "r", Host.node("[1, 2]"), null),
            new DefinitionCommand.Define(
                DefinitionKind.RULES,
                "halve",
                Host.node("{with: [luck], do: [{set: {luck: luck / 2}}]}"),
                "roll"),
            new Command.SetOrigin("name: w", Map.of("r", "1")),
            new Command.Revise("name: v", Host.node("{size: luck}")),
            new Command.Declaring(
                Node.root(Map.of("rank", WorldAccess.exactText(Type.INT))),
                new EntityCommand.Patch("a", Host.node("{rank: 3}"))),
            new TreeCommand.Insert("a", "b", -1),
            new TreeCommand.Insert("a", "c", 0),
            new TreeCommand.Detach("a", "b"),
            new TreeCommand.DetachAll("a"),
            new TreeCommand.Insert("d", "c", 0),
            new EntityCommand.Despawn("d", true),
            new GraphCommand.Relate(pair, Host.node("{luck: 1}")),
            new GraphCommand.Unrelate(pair),
            new RuleCommand.RunOnce(
                RuleSpec.parse(
                    Host.node("{with: [luck], do: [{set: {luck: 'random()'}}]}"), "run")),
            new RuleCommand.Call("gift", Host.node("{n: 5}"), "a"),
            new Command.Sequence(
                List.of(
                    new EntityCommand.Patch("a", Host.node("{luck: 3}")),
                    new EntityCommand.Despawn("b", false))),
            new DefinitionCommand.Undefine(DefinitionKind.RESOURCES, "r"));
    assertThat(commands.stream().<Class<?>>map(Command::getClass).distinct())
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(Command.class.getPermittedSubclasses())
                .flatMap(
                    family ->
                        family.isSealed()
                            ? Stream.of(family.getPermittedSubclasses())
                            : Stream.of(family))
                .toList());
    List<Object> checksums = new ArrayList<>();
    for (Command command : commands) {
      host.write("w", command);
      assertThatThrownBy(() -> host.spawn("w", "[{components: {new: 1}}, {key: a}]"))
          .hasMessageContaining("'a'");
      checksums.add(host.checksum("w"));
      host.step("w", 1);
    }
    Object last = host.checksum("w");
    crashAndRestart(new Counter(1, () -> 1));
    assertThat(host.checksum("w")).isEqualTo(last);
    for (int tick = 0; tick < checksums.size(); tick++) {
      assertThat(host.checksumAt("w", (long) tick)).isEqualTo(checksums.get(tick));
    }
  }

  @Test
  void eachWorldComesBackInTheStatusThatItHad() {
    Stream.of("paused", "running", "stepping", "deleted", "replaced")
        .forEach(name -> host.create(name, "description: old"));
    host.control("paused", new Control.SetPace(3));
    host.control("running", new Control.Resume());
    var unused = host.worlds.control("stepping", new Control.Step(Long.MAX_VALUE / 2, null), null);
    host.spawn("stepping", "{}");
    host.worlds.delete("deleted").join();
    host.create("replaced", "description: new");
    for (Runnable end : List.<Runnable>of(() -> host.crash(), () -> host.close())) {
      end.run();
      host = new Host(location, WorldLimits.DEFAULT);
      assertThat(host.worlds.list().join())
          .map(world -> world.status() + " " + world.description() + " " + world.tickRate())
          .containsExactly(
              "paused old 3.0", "paused new 20.0", "running old 20.0", "stepping old 20.0");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aStepGoesOnAfterACrashAndItsRepeatGetsItsReply(boolean loadedFirst) {
    host.create("w", "resources: {go: false}");
    MockHttpServletRequest request = new MockHttpServletRequest("POST", "/step");
    request.addHeader("Idempotency-Key", "step");
    Control step = new Control.Step(Long.MAX_VALUE / 2, Expression.parse(Node.root("res.go")));
    Supplier<CompletableFuture<Outcome>> send =
        () ->
            host.idempotency.once(
                request,
                claim ->
                    host.worlds.control("w", step, claim).thenApply(Control.Result::toOutcome));
    var unanswered = send.get();
    host.spawn("w", "{}");
    host.crash();
    host = new Host(location, WorldLimits.DEFAULT, loadedFirst);
    assertThat(unanswered).isCompletedExceptionally();
    CompletableFuture<Outcome> repeat = send.get();
    host.write(
        "w", new DefinitionCommand.Define(DefinitionKind.RESOURCES, "go", Node.root(true), null));
    assertThat(Node.root(repeat.join().body()).get("stoppedBy").text()).isEqualTo("until");
    WorldInfo stopped = host.info("w");
    crashAndRestart();
    assertThat(Json.toText(send.get().join().body())).isEqualTo(Json.toText(repeat.join().body()));
    assertThat(host.info("w")).isEqualTo(stopped);
  }

  @Test
  void aFailureThatWouldNotRecurIsKept() {
    AtomicInteger stride = new AtomicInteger(1);
    crashAndRestart(new Counter(1, stride::get));
    createCounting();
    host.step("w", 2);
    stride.set(0);
    WorldInfo failed = host.step("w", 5);
    host.spawn("w", "{}");
    Object checksum = host.checksum("w");
    crashAndRestart(new Counter(1, () -> 1));
    assertThat(host.info("w").error())
        .isEqualTo(failed.error())
        .hasFieldOrPropertyWithValue("tick", 3L);
    assertThat(host.checksum("w")).isEqualTo(checksum);
    host.step("w", 1);
    assertThat(host.checksumAt("w", 3L)).isEqualTo(checksum);
  }

  @Test
  void aWorldThatReplaysOtherwiseIsReadOnlyUntilItsCodeIsBack() {
    createCounting();
    host.step("w", 3);
    Object checksum = host.checksum("w");
    crashAndRestart(new Counter(1, () -> 2));
    assertThat(host.info("w").error().message())
        .contains("read-only", "checksum after tick 3", "fork");
    assertThatThrownBy(() -> host.spawn("w", "{}")).hasMessageContaining("read-only");
    assertThatThrownBy(() -> host.step("w", 1)).hasMessageContaining("read-only");
    assertThat(host.checksumAt("w", null)).isEqualTo(host.checksum("w")).isNotEqualTo(checksum);
    host.close();
    host = new Host(location, WorldLimits.DEFAULT, new Counter(1, () -> 1));
    assertThat(host.checksum("w")).isEqualTo(checksum);
    assertThat(host.info("w").status()).isEqualTo(WorldInfo.Status.PAUSED);
  }

  @Test
  void aCleanShutdownLeavesNothingToReplayAndAnUpgradeEndsThePast() {
    createCounting();
    host.step("w", 3);
    Object checksum = host.checksum("w");
    host.close();
    host = new Host(location, WorldLimits.DEFAULT, new Counter(2, () -> 2));
    assertThat(host.checksum("w")).isEqualTo(checksum);
    host.step("w", 2);
    eventually(() -> assertThatCode(() -> host.checksumAt("w", 3L)).doesNotThrowAnyException());
    assertThat(host.checksumAt("w", 3L)).isEqualTo(checksum);
    assertThatThrownBy(() -> host.checksumAt("w", 2L)).hasMessageContaining("from 3 to 5");
  }

  @Test
  void anAlteredOrShortenedJournalIsNoticed() {
    Stream.of("altered", "gapped", "cut").forEach(name -> host.create(name, ""));
    Stream.of("altered", "gapped", "cut")
        .forEach(name -> IntStream.range(0, 2).forEach(i -> host.spawn(name, "{}")));
    String of = " AND world = (SELECT id FROM worlds WHERE name = '%s')";
    Databases.execute(
        host.database,
        "UPDATE journal SET entry = replace(entry, '{}', '{},{}') WHERE seq = 1"
            + of.formatted("altered"));
    Databases.execute(host.database, "DELETE FROM journal WHERE seq = 1" + of.formatted("gapped"));
    Databases.execute(host.database, "DELETE FROM journal WHERE seq >= 2" + of.formatted("cut"));
    crashAndRestart();
    assertThat(host.info("altered").error().message())
        .contains("'entities 2, first id 1' where it gave 'entities 1,");
    assertThat(host.info("gapped").error().message()).contains("lacks its entry 1");
    assertThat(host.info("cut").error().message()).contains("lacks its entry 2");
  }

  @Test
  void aWorldThatCannotBeLoadedStopsNoOtherAndKeepsItsData() {
    createCounting();
    host.step("w", 1);
    Object checksum = host.checksum("w");
    Stream.of("sound", "damaged").forEach(name -> host.create(name, ""));
    Databases.execute(
        host.database,
        "UPDATE snapshot_pieces SET bytes = substr(bytes, 1, 100) WHERE snapshot IN (SELECT s.id FROM snapshots s JOIN worlds w ON s.world = w.id WHERE name = 'damaged')");
    crashAndRestart();
    assertThat(host.info("w").error().message()).contains("Cannot load", "counter", "data is kept");
    assertThat(host.info("damaged").error().message()).contains("truncated");
    assertThatThrownBy(() -> host.checksum("w")).hasMessageContaining("Cannot load");
    assertThat(host.step("sound", 1).tick()).isOne();
    host.worlds.delete("damaged").join();
    host.close();
    host = new Host(location, WorldLimits.DEFAULT, new Counter(1, () -> 1));
    assertThat(host.checksum("w")).isEqualTo(checksum);
    assertThat(host.registry.all()).hasSize(2);
  }

  @Test
  void aWorldPastALoweredLimitComesBackButCannotGrow() {
    host.create("w", "");
    host.spawn("w", "{count: 10}");
    host.crash();
    host = new Host(location, new WorldLimits(5, 1024));
    assertThat(host.info("w").entityCount()).isEqualTo(10);
    assertThatThrownBy(() -> host.spawn("w", "{}")).hasMessageContaining("10");
  }

  @Test
  void onlyTheLastTicksAreKept() {
    host.create("w", "");
    host.step("w", 130);
    assertThat(host.save("w", 30L).tick()).isEqualTo(30);
    assertThatThrownBy(() -> host.checksumAt("w", 29L)).hasMessageContaining("from 30 to 130");
  }

  @Test
  void whatWillNeverBeCommittedIsNeverShown() {
    host.create("w", "");
    host.store.take(host.store.row("w").id());
    Runnable unblock = kind.block(host.database);
    var write =
        host.worlds.write(
            "w", new EntityCommand.Spawn(EntitySpec.parseAll(Host.node("{}")), false));
    CompletableFuture<Boolean> served = new CompletableFuture<>();
    CompletableFuture<Boolean> discarded = new CompletableFuture<>();
    var opening = host.running("w").submit(() -> served.complete(true), discarded::complete);
    served.join();
    assertThat(write).isNotDone();
    unblock.run();
    assertThatThrownBy(write::join).hasMessageContaining("moving");
    assertThatThrownBy(opening::join).hasMessageContaining("moving");
    assertThat(discarded).isCompleted();
  }

  @Test
  void nobodyHearsOfADeletionBeforeItIsCommitted() {
    host.create("w", "");
    var step = host.worlds.control("w", new Control.Step(Long.MAX_VALUE / 2, null), null);
    RunningWorld world = host.running("w");
    Runnable unblock = kind.block(host.database);
    var deletion = host.worlds.delete("w");
    var write = world.write(new EntityCommand.Despawn("1", false), null);
    CompletableFuture<Boolean> served = new CompletableFuture<>();
    var opening = world.submit(() -> served.complete(true));
    served.join();
    List<CompletableFuture<?>> refused = List.of(step, write, opening);
    assertThat(refused).noneMatch(CompletableFuture::isDone);
    unblock.run();
    deletion.join();
    refused.forEach(reply -> assertThatThrownBy(reply::join).hasMessageContaining("was deleted"));
  }

  @Test
  void noReplyShowsAWriteBeforeItIsCommitted() {
    host.create("w", "");
    Runnable unblock = kind.block(host.database);
    Command spawn = new EntityCommand.Spawn(EntitySpec.parseAll(Host.node("{key: a}")), false);
    List<CompletableFuture<?>> replies =
        new ArrayList<>(
            List.of(
                host.worlds.write("w", spawn),
                host.worlds.write("w", spawn),
                host.worlds.read("w", new MeasureRead.Checksum())));
    CompletableFuture<Boolean> served = new CompletableFuture<>();
    replies.add(host.running("w").submit(() -> served.complete(true)));
    served.join();
    replies.add(host.worlds.describe("w"));
    assertThat(replies).noneMatch(CompletableFuture::isDone);
    unblock.run();
    eventually(() -> assertThat(replies).allMatch(CompletableFuture::isDone));
    assertThat(replies)
        .map(CompletableFuture::isCompletedExceptionally)
        .containsExactly(false, true, false, false, false);
  }
}
