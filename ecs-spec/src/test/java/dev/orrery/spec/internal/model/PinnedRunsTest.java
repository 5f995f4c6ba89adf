package dev.orrery.spec.internal.model;

import static dev.orrery.spec.internal.model.Specs.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.rules.Rule;
import dev.orrery.spec.internal.rules.RuleSpec;
import dev.orrery.spec.internal.rules.Rules;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A spec and a seed give the checksum that its first release gave, on any number of threads. */
class PinnedRunsTest {
  private static final Path FOLDER = Path.of("src/test/resources/pinned");
  private static final Node RUNS = read("runs");

  static Set<String> specs() {
    return RUNS.members().keySet();
  }

  @ParameterizedTest
  @MethodSource("specs")
  void aSeededRunRepeats(String spec) {
    for (int seed = 1; seed <= 3; seed++) {
      String pinned = RUNS.get(spec).get("checksums").elements().get(seed - 1).text();
      for (int threads : new int[] {1, 4}) {
        assertThat(run(spec, seed, threads))
            .as("seed %d on %d threads", seed, threads)
            .isEqualTo(pinned);
      }
    }
  }

  private static String run(String spec, long seed, int threads) {
    Simulation simulation = build(spec, seed, threads);
    Node plan = RUNS.get(spec);
    Set<Rule> unused = new HashSet<>(simulation.rules().all());
    long ticks = plan.get("ticks").whole(0, 1, Long.MAX_VALUE);
    for (long tick = 1; tick <= ticks; tick++) {
      Node write = plan.get("writes").get("before-" + tick);
      if (write.isPresent()) {
        simulation.write(() -> runRule(simulation.rules(), write));
      }
      simulation.tick();
      unused.removeIf(rule -> rule.last().matched() > 0);
    }
    assertThat(unused).as("rules that never matched").map(rule -> rule.spec().name()).isEmpty();
    return simulation.world().checksum();
  }

  private static Simulation build(String spec, long seed, int threads) {
    Map<String, Object> seeded = new LinkedHashMap<>(read(spec).map());
    seeded.put("seed", seed);
    WorldDefinition definition = new WorldDefinition(Node.root(seeded), Map.of());
    World.Builder builder = definition.builder(List.of(), WorldLimits.DEFAULT).threads(threads);
    return definition.build(builder, WorldLimits.DEFAULT).simulation();
  }

  private static Object runRule(Rules rules, Node write) {
    return write.get("call").isPresent()
        ? rules
            .get(write.get("call").text(), WorldException.Kind.NOT_FOUND)
            .call(write.get("args"), null)
        : rules.runOnce(RuleSpec.parse(write, "write"));
  }

  private static Node read(String name) {
    try {
      return node(Files.readString(FOLDER.resolve(name + ".yaml")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
