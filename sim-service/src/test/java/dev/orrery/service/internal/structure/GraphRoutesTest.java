package dev.orrery.service.internal.structure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.service.testing.Client;
import dev.orrery.service.testing.EventStream;
import dev.orrery.service.testing.Received;
import dev.orrery.service.testing.ServiceTest;
import org.junit.jupiter.api.Test;

class GraphRoutesTest extends ServiceTest {
  private final Client world = world("");
  private final long a = world.spawn("{key: a}");
  private final long b = world.spawn("{key: b}");
  private final long x = world.spawn("{key: x, components: {health: 10}}");

  private long relate(String pair, String components) {
    return world
        .send("PUT", "/graphs/g/relations/" + pair, "{components: " + components + "}")
        .expect(201)
        .whole("id");
  }

  @Test
  void anOrderedPairHasOneRelationInEachGraph() {
    long first = relate("a/b", "{weight: 1}");
    world
        .send("PUT", "/graphs/g/relations/a/b", "{components: {label: x}}")
        .expect(200)
        .has(
            "{id: %s, components: {relation: {graph: g, start: %s, end: %s}, weight: 1, label: x}}",
            first, a, b);
    relate("b/a", "{}");
    world.send("PUT", "/graphs/h/relations/a/b").expect(201);
    world
        .get("/graphs")
        .has("{graphs: [{name: g, relationCount: 2}, {name: h, relationCount: 1}]}");
    world.delete("/graphs/g/relations/a/b");
    world.send("GET", "/graphs/g/relations/a/b").problem(404);
  }

  @Test
  void aRelationIsAnEntityWithFixedEnds() {
    String spec = "{components: {relation: {graph: g, start: a, end: b}}}";
    long relation = world.spawn(spec);
    world.send("POST", "/entities", spec).problem(409);
    world.send("PATCH", "/entities/" + relation, "{components: {relation: {end: a}}}").problem(422);
    world.get("/graphs/g/relations/a/b").has("{id: %s}", relation);
  }

  @Test
  void relationsDieWithEitherEnd() {
    relate(relate("a/b", "{}") + "/x", "{}");
    relate("b/x", "{}");
    long kept = relate("a/x", "{}");
    try (EventStream stream = world.stream("with=relation").started()) {
      world.delete("/entities/b");
      assertThat(stream.batch()).map(Received::name).containsExactly("remove", "remove", "remove");
    }
    world.get("/graphs/g/relations").at("entities").each("id").is("[%s]", kept);
    world.send("PUT", "/graphs/g/relations/a/b").problem(404);
  }

  @Test
  void aJoinGroupsRelationsByTheirNodes() {
    long ax = relate("a/x", "{damage: 1}");
    long bx = relate("b/x", "{}");
    long ab = relate("a/b", "{damage: 1}");
    world
        .get("/graphs/g/join?mode=end")
        .at("nodes")
        .is("[{id: %s, relations: [%s]}, {id: %s, relations: [%s, %s]}]", b, ab, x, ax, bx);
    world
        .get("/graphs/g/join?mode=start&limit=1")
        .has("{nodes: [{id: %s, relations: [%s, %s]}], next: %1$s}", a, ax, ab);
    world
        .get("/graphs/g/join?mode=end&with=damage&nodeWith=health")
        .has("{nodes: [{id: %s, relations: [%s]}]}", x, ax);
    world.get("/graphs/g/join?mode=all").at("nodes").each("id").is("[%s, %s, %s]", a, b, x);
    world.get("/graphs/g/relations?start=a").at("entities").each("id").is("[%s, %s]", ax, ab);
  }

  @Test
  void aCopyTakesOnlyItsInnerRelations() {
    world.patch("b", "{parent: a}");
    relate("a/b", "{torque: 3}");
    relate("b/x", "{}");
    long copy = world.spawn("{copy: a}");
    world
        .get("/graphs/g/relations?start=" + copy)
        .at("entities")
        .each("components/torque")
        .is("[3]");
    world.get("/graphs/g/relations").has("{total: 3}");
  }
}
