package dev.orrery.service.internal.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Received;
import dev.orrery.service.testing.ServiceTest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EmitTest extends ServiceTest {
  private Client bells() {
    return world(
        """
        components: {n: int, other: tag},
        entities: [{count: 2, components: {n: 0}}],
        rules: [{name: ring, with: [n], do: [{increase: {n: 1}}, {emit: {event: rang, data: {n: n}}}]}]""");
  }

  @Test
  void emitsFollowTheChangesAndIgnoreTheFilter() {
    Client world = bells();
    try (EventStream all = world.stream("with=n").started();
        EventStream others = world.stream("with=other").started();
        EventStream changes = world.stream("observe=change").started()) {
      world.post("/step");
      List<Received> events = all.batch();
      assertThat(events)
          .extracting(Received::name)
          .containsExactly("change", "change", "emit", "emit");
      events.get(3).is("emit", "{tick: 1, event: rang, source: 2, data: {n: 0}}");
      assertThat(others.batch()).extracting(Received::name).containsExactly("emit", "emit");
      assertThat(changes.batch()).extracting(Received::name).containsExactly("change", "change");
    }
  }

  @Test
  void aStreamResumesBetweenTwoEmits() {
    Client world = bells();
    Received first;
    try (EventStream stream = world.stream("observe=emit").started()) {
      world.post("/step");
      first = stream.next();
      first.is("emit", "{tick: 1, source: 1}");
    }
    world.run("{do: [{emit: {event: missed}}]}");
    try (EventStream stream = world.stream("observe=emit", "Last-Event-ID: " + first.id())) {
      stream.only().is("emit", "{tick: 1, source: 2}");
      stream.only().is("emit", "{event: missed, source: null}");
    }
  }

  @Test
  void aRefusedWriteAndAnEarlierTickEmitNothing() {
    Client world = bells();
    world.post("/step");
    world.patch(2, "{text: " + "x".repeat(600_000) + "}");
    try (EventStream stream = world.stream("observe=emit").started()) {
      world
          .send(
              "POST",
              "/run",
              "{with: [n], do: [{emit: {event: lost}}, {set: {n: '(text + text).size()'}}]}")
          .problem(422);
      world.run("{do: [{emit: {event: kept}}]}");
      stream.only().is("emit", "{event: kept}");
    }
  }

  @Test
  void aStreamChoosesEventsByNameAndMayLeaveOldValuesOut() {
    Client world = world("entities: [{key: a, components: {note: x}}]");
    try (EventStream stream = world.stream("event=b,c&old=false").started()) {
      world.run("{do: [{emit: {event: a}}, {emit: {event: b, to: entity('a')}}]}");
      stream.only().is("emit", "{event: b, to: [1]}");
      world.patch("a", "{note: \"\\u2028\\u2029\\u0085é\"}");
      assertThat(Stream.generate(stream::line).filter(line -> line.startsWith("data")).findFirst())
          .contains(
              "data: {\"tick\":0,\"id\":1,\"key\":\"a\",\"components\":{\"note\":\"\\u2028\\u2029\\u0085é\"}}");
    }
  }
}
