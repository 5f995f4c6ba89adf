package dev.orrery.service.internal.worlds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.internal.history.Journal;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.memory.Heap;
import dev.orrery.service.internal.memory.MemoryAccount;
import dev.orrery.service.internal.store.Commit;
import dev.orrery.service.internal.store.PendingCommits;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.model.WorldLimits;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RunningWorldTest {
  private static final int MAILBOX = 100;

  private final Heap heap = new Heap(700 << 20, 1000 << 20, () -> 0, () -> {});
  private final ManualScheduler scheduler = new ManualScheduler();

  private Journal journal = new Journal() {};

  /** A world of 100 ticks a second, each of which takes this long. */
  private RunningWorld start(boolean paused, long tickMillis) {
    WorldDefinition definition =
        new WorldDefinition(
            Node.root(Map.of("name", "w", "tickRate", 100L, "paused", paused)), Map.of());
    WorldDefinition.Built built =
        definition.build(List.of(), Host.guarded(WorldLimits.DEFAULT, heap));
    Simulation simulation = built.simulation();
    simulation.world().addSystem("work", tick -> scheduler.pass(tickMillis));
    RunningWorld world =
        new RunningWorld(
            new WorldSetup(
                definition,
                simulation,
                RunSettings.of(definition, false),
                null,
                journal,
                null,
                null),
            new RunningWorld.Surroundings(scheduler, new MemoryAccount(heap), MAILBOX, ""));
    world.start(List.of());
    scheduler.runAll();
    return world;
  }

  private long tickAfter(RunningWorld world, long millis) {
    scheduler.pass(millis);
    scheduler.runAll();
    return world.info().tick();
  }

  private CompletableFuture<Long> request(RunningWorld world, long millis) {
    return world.submit(
        () -> {
          scheduler.pass(millis);
          return world.info().tick();
        });
  }

  @Test
  void ticksComeAtThePaceAndAShortDelayIsMadeUp() {
    RunningWorld world = start(false, 0);
    assertThat(tickAfter(world, 9)).isZero();
    assertThat(tickAfter(world, 1)).isEqualTo(1);
    assertThat(tickAfter(world, 200)).isEqualTo(21);
  }

  @Test
  void noTickRunsWhileTheJournalIsFull() {
    Commit commit = PendingCommits.create();
    journal =
        new Journal() {
          private int ticks;

          @Override
          public void ticked(long nanos) {
            ticks++;
          }

          @Override
          public boolean isFull() {
            return ticks >= 3 && !commit.ended().isDone();
          }

          @Override
          public Commit flush() {
            return commit;
          }
        };
    RunningWorld world = start(false, 0);
    assertThat(tickAfter(world, 100)).isEqualTo(3);
    assertThat(tickAfter(world, 100)).isEqualTo(3);
    commit.ended().complete(true);
    assertThat(tickAfter(world, 0)).isEqualTo(20);
  }

  @Test
  void afterAJumpOfTheClockAQuarterOfASecondIsMadeUp() {
    RunningWorld world = start(false, 0);
    assertThat(tickAfter(world, 60_000)).isEqualTo(1 + 25);
    assertThat(tickAfter(world, 10)).isEqualTo(27);
  }

  @Test
  void aPausedWorldCostsNoTurnAndResumesWithoutABurst() {
    RunningWorld world = start(false, 0);
    var paused = world.control(new Control.Pause(), null);
    scheduler.runAll();
    assertThat(paused).isCompleted();
    assertThat(scheduler.isQuiet()).isTrue();
    scheduler.pass(60_000);
    assertThat(world.control(new Control.Resume(), null)).isNotDone();
    assertThat(tickAfter(world, 0)).isZero();
    assertThat(tickAfter(world, 10)).isEqualTo(1);
  }

  @Test
  void aNewPaceMovesTheAlarm() {
    RunningWorld world = start(false, 0);
    assertThat(world.control(new Control.SetPace(1000), null)).isNotDone();
    assertThat(tickAfter(world, 0)).isZero();
    assertThat(tickAfter(world, 1)).isEqualTo(1);
  }

  @Test
  void aGlanceAtAnIdleWorldTakesNoOtherThreadAndOvertakesNoRequest() {
    RunningWorld world = start(true, 0);
    assertThat(world.glance(() -> 1)).isCompletedWithValue(1);
    assertThat(world.glance(() -> List.of().get(0))).isCompletedExceptionally();
    assertThat(scheduler.isQuiet()).isTrue();

    CompletableFuture<Long> earlier = request(world, 0);
    CompletableFuture<Boolean> later = world.glance(earlier::isDone);
    assertThat(later).isNotDone();
    scheduler.runAll();
    assertThat(later).isCompletedWithValue(true);
  }

  @Test
  void aTickThatFallsDueDuringAGlanceFollowsIt() {
    RunningWorld world = start(false, 0);
    assertThat(world.glance(() -> tickAfter(world, 10))).isCompletedWithValue(0L);
    assertThat(tickAfter(world, 0)).isEqualTo(1);
  }

  @Test
  void aFloodOfRequestsDoesNotStarveTicks() {
    RunningWorld world = start(false, 0);
    var replies = Stream.generate(() -> request(world, 5)).limit(MAILBOX).toList();
    scheduler.runAll();
    assertThat(replies.get(MAILBOX - 1)).isCompletedWithValue(49L);
  }

  @Test
  void overrunningTicksLeaveRequestsAsMuchTimeAsTheyTake() {
    RunningWorld world = start(false, 50);
    scheduler.pass(10);
    scheduler.runTurn();
    var replies = Stream.generate(() -> request(world, 1)).limit(MAILBOX).toList();
    scheduler.runTurn();
    assertThat(replies).filteredOn(CompletableFuture::isDone).hasSize(50);
    assertThat(world.info().tick()).isEqualTo(2);
  }

  @Test
  void aSlowWorldTakesTurnsWithOthers() {
    RunningWorld slow = start(false, 50);
    RunningWorld quick = start(false, 0);
    scheduler.pass(10);
    for (int i = 0; i < 10; i++) {
      scheduler.runTurn();
    }
    assertThat(slow.info().tick()).isEqualTo(5);
    assertThat(quick.info().tick()).isEqualTo(26);
  }

  @Test
  void aFullMailboxRefusesAsBusyUntilItIsServed() {
    RunningWorld world = start(true, 0);
    var replies = Stream.generate(() -> request(world, 0)).limit(MAILBOX + 1).toList();
    assertThat(replies.get(MAILBOX).handle((tick, e) -> Problem.of(e, false).kind()))
        .isCompletedWithValue(Problem.Kind.BUSY);
    assertThat(scheduler.turns).hasSize(1);
    scheduler.runAll();
    assertThat(replies.subList(0, MAILBOX)).allSatisfy(reply -> assertThat(reply).isCompleted());
    assertThat(request(world, 0)).isNotDone();
  }

  @Test
  void requestsAreServedDuringAStepAndAPauseEndsIt() {
    RunningWorld world = start(true, 2);
    var step = world.control(new Control.Step(1000, null), null);
    scheduler.runTurn();
    var second = world.control(new Control.Step(1, null), null);
    var read = request(world, 0);
    var pause = world.control(new Control.Pause(), null);
    scheduler.runAll();
    assertThat(second).isCompletedExceptionally();
    assertThat(read).isCompletedWithValue(1L);
    assertThat(pause).isCompleted();
    assertThat(step).isCompletedWithValue(new Control.Result(world.info(), "pause", List.of()));
  }

  @Test
  void closingAnswersEveryRequestAndLeavesNoAlarm() {
    RunningWorld running = start(false, 0);
    RunningWorld stepping = start(true, 2);
    var step = stepping.control(new Control.Step(1000, null), null);
    scheduler.runTurn();
    var waiting = request(running, 0);
    var closed =
        Stream.of(running, stepping)
            .map(world -> world.close("shutdown", Problem.shuttingDown()))
            .toList();
    scheduler.runAll();
    assertThat(closed).allSatisfy(done -> assertThat(done).isCompleted());
    assertThat(List.of(step, waiting, request(running, 0)))
        .allMatch(CompletableFuture::isCompletedExceptionally);
    assertThat(scheduler.isQuiet()).isTrue();
  }
}
