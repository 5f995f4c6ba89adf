package dev.orrery.service.internal.streams;

import static dev.orrery.service.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Received;
import dev.orrery.service.testing.ServiceTest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ResumingTest extends ServiceTest {
  private static List<Received> take(EventStream stream, int count) {
    return Stream.generate(stream::next).limit(count).toList();
  }

  @Test
  void aStreamGoesOnAfterAnyEventWithNoGapAndNoRepeat() {
    Client world = world("");
    List<Received> all = new ArrayList<>();
    try (EventStream stream = world.stream("with=n")) {
      all.add(take(stream, 2).get(1));
      long id = world.spawn("{count: 3, components: {n: 1}}");
      world.patch(id, "{n: 2}");
      world.delete("/entities/" + id);
      world.spawn("{components: {n: 3}}");
      all.addAll(take(stream, 10));
    }
    assertThat(all)
        .map(Received::name)
        .containsExactly(
            "sync", "add", "add", "add", "sync", "change", "sync", "remove", "sync", "add", "sync");
    for (int i = 1; i < all.size(); i++) {
      try (EventStream stream =
          world.stream("with=n&lastEventId=stale", "Last-Event-ID: " + all.get(i - 1).id())) {
        assertThat(take(stream, all.size() - i)).isEqualTo(all.subList(i, all.size()));
      }
    }
  }

  @Test
  void anEventThatWasCutComesAgainAndSoDoesWhatHappenedMeanwhile() {
    Client world = world("");
    String last;
    try (EventStream stream = world.stream("with=n").started()) {
      world.spawn("[{components: {n: 0}}, {components: {n: 1}}]");
      last = stream.next().id();
      assertThat(stream.line()).isEqualTo("event: add");
    }
    eventually(() -> api.get("/actuator/worlds").at("worlds/0").has("{streams: 0}"));
    world.spawn("{components: {n: 2}}");
    try (EventStream stream = world.stream("with=n&lastEventId=" + last)) {
      stream.only().is("add", "{components: {n: 1}}");
      stream.only().is("add", "{components: {n: 2}}");
    }
  }

  @Test
  void aCutInsideTheInitialStateOrAForeignIdBeginsAgain() {
    Client world = world("entities: [{count: 2, components: {n: 1}}]");
    try (EventStream first = world.stream("with=n&initial");
        EventStream other = world.stream("with=other")) {
      for (String id : List.of(take(first, 2).get(1).id(), take(other, 2).get(1).id(), "junk")) {
        try (EventStream stream = world.stream("with=n&initial", "Last-Event-ID: " + id)) {
          stream.next().is("reset", "{reason: expired}");
          assertThat(stream.batch()).hasSize(2);
        }
      }
    }
  }

  @Test
  void subscribingAndReconnectingWhileWritesLandMissesNothing() {
    Client world = world("tickRate: 200");
    world.post("/resume");
    AtomicBoolean done = new AtomicBoolean();
    var writer =
        CompletableFuture.runAsync(
            () -> {
              for (int n = 0; !done.get(); n++) {
                world.spawn("{components: {n: " + n + "}}");
              }
            });
    try {
      for (int round = 0; round < 10; round++) {
        List<Received> events = new ArrayList<>();
        try (EventStream stream = world.stream("with=n&initial")) {
          stream.next().is("reset", "{reason: start}");
          events.addAll(stream.batch());
          events.addAll(take(stream, 1 + round));
        }
        try (EventStream stream =
            world.stream(
                "with=n&initial", "Last-Event-ID: " + events.get(events.size() - 1).id())) {
          events.addAll(take(stream, 6));
        }
        List<Long> seen =
            events.stream()
                .filter(event -> !event.name().equals("sync"))
                .map(event -> event.data().whole("components/n"))
                .toList();
        assertThat(seen).isEqualTo(LongStream.range(0, seen.size()).boxed().toList());
      }
    } finally {
      done.set(true);
      writer.join();
    }
  }
}
