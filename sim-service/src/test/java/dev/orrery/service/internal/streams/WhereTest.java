package dev.orrery.service.internal.streams;

import static dev.orrery.service.testing.Client.encode;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Received;
import dev.orrery.service.testing.ServiceTest;
import org.junit.jupiter.api.Test;

class WhereTest extends ServiceTest {
  private Client unit() {
    return world("components: {hp: int}, entities: [{key: a, components: {hp: 9, gold: 1}}]");
  }

  @Test
  void aComponentThatIsOnlyTestedAddsAndRemovesButIsNeverShown() {
    Client world = unit();
    try (EventStream stream = world.stream("with=gold&where=" + encode("hp < 5")).started()) {
      world.patch("a", "{hp: 4}");
      stream.only().is("add", "{key: a, components: {gold: 1}}");
      world.patch("a", "{hp: 3}");
      world.patch("a", "{hp: 2, gold: 2}");
      stream.only().is("change", "{components: {gold: 2}, old: {gold: 1}}");
      world.patch("a", "{hp: 8, gold: 3}");
      stream.only().is("remove", "{old: {gold: 2}, despawned: false}");
    }
  }

  @Test
  void aWherePastALimitEmptiesItsStreamUntilAClientOpensItAgain() {
    Client world = unit();
    world.patch("a", "{text: short}");
    String query = "initial&with=hp&where=" + encode("text + text != ''");
    try (EventStream stream = world.stream(query)) {
      assertThat(stream.batch()).extracting(Received::name).containsExactly("reset", "add");
      world.patch("a", "{text: " + "x".repeat(600_000) + "}");
      assertThat(stream.only().data().text("warnings/0")).contains("Nothing matches");
      world.get("").has("{status: paused}");
      world.patch("a", "{text: short}");
      try (EventStream later = world.stream(query)) {
        assertThat(later.batch()).extracting(Received::name).containsExactly("reset", "add");
        assertThat(stream.batch()).extracting(Received::name).containsExactly("reset", "add");
      }
    }
  }

  @Test
  void aGroupThatComesToReadBeyondItsEntitiesIsRefusedToNewClients() {
    Client world = unit();
    world.send("PUT", "/groups/g", "{where: hp > 0}").expect(201);
    try (EventStream stream = world.stream("group=g").started()) {
      world.send("PUT", "/groups/g", "{where: hp > tick}").expect(200);
      assertThat(stream.only().data().text("warnings/0")).contains("uses tick");
      assertThat(world.send("GET", "/events?group=g").problem(422).text("detail"))
          .contains("uses tick");
    }
  }
}
