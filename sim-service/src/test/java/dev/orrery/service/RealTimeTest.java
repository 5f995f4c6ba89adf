package dev.orrery.service;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.internal.app.OrreryApplication;
import dev.orrery.service.testing.Child;
import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What only the real clock and real signals can show, on a process with the default settings. */
@Tag("slow")
@DisabledOnOs(OS.WINDOWS)
class RealTimeTest {
  private static final Pattern READY = Pattern.compile("ready at http://127.0.0.1:(\\d+)/");
  private static final int TICK_RATE = 100;

  @TempDir private Path folder;
  @AutoClose private Child service;
  private Client api;

  @BeforeEach
  void start() throws IOException {
    service = Child.java(folder, OrreryApplication.class.getName(), "--server.port=0");
    eventually(() -> assertThat(service.output()).containsPattern(READY));
    String port = READY.matcher(service.output()).results().findFirst().orElseThrow().group(1);
    api = new Client(Integer.parseInt(port), "");
  }

  private static Duration since(long nanos) {
    return Duration.ofNanos(System.nanoTime() - nanos);
  }

  /** The world may tick in the time that the work takes beyond its gap, and make up 0.25 s. */
  private static void assertNoBurst(Client world, Duration gap, Runnable work) {
    long start = System.nanoTime();
    long before = world.get("").whole("tick");
    work.run();
    long resumed = world.get("").whole("tick");
    eventually(() -> assertThat(world.get("").whole("tick")).isGreaterThan(resumed + TICK_RATE));
    long ticks = world.get("").whole("tick") - before;
    assertThat(ticks)
        .isLessThan(since(start).minus(gap).plusMillis(300).toMillis() * TICK_RATE / 1000);
  }

  @Test
  void anIdleStreamStaysOpenForTwoMinutesAndAPauseAsLongOwesNoTicks() {
    Client world = api.createWorld("w", "tickRate: " + TICK_RATE);
    world.post("/resume");
    Duration idle = Duration.ofMinutes(2);
    try (EventStream stream = world.stream("").started()) {
      assertNoBurst(
          world,
          idle,
          () -> {
            world.post("/pause");
            for (long start = System.nanoTime(); since(start).compareTo(idle) < 0; ) {
              assertThat(stream.line()).isIn(": keep-alive", "");
            }
            world.post("/resume");
          });
      long id = world.spawn("{}");
      stream.only().is("add", "{id: %s}", id);
    }
  }

  @Test
  void aStoppedProcessOwesNoTicksAndATerminatedOneEndsWithinFiveSeconds() throws IOException {
    Client world = api.createWorld("w", "tickRate: " + TICK_RATE);
    world.post("/resume");
    long pid = ProcessHandle.current().children().findFirst().orElseThrow().pid();
    String stopAndGo = "kill -STOP %d; sleep 5; kill -CONT %d".formatted(pid, pid);
    assertNoBurst(world, Duration.ofSeconds(5), () -> shell(stopAndGo));

    try (EventStream stream = world.stream("").started()) {
      long start = System.nanoTime();
      service.terminate();
      stream.next().is("closed", "{reason: shutdown}");
      service.awaitExit();
      assertThat(since(start)).isLessThan(Duration.ofSeconds(5));
    }
  }

  private void shell(String line) {
    try (Child shell = new Child(folder, "sh", "-ec", line)) {
      assertThat(shell.awaitExit()).as(shell.output()).isZero();
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
