package dev.orrery.spec.internal.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.rules.RuleSpec;
import dev.orrery.spec.internal.rules.RunReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RulePropertyTest {
  @ParameterizedTest
  @EnumSource(ModelRule.Style.class)
  void aRuleDoesToAWorldWhatItsMeaningDoesToPlainMaps(ModelRule.Style style) {
    for (int seed = 0; seed < Integer.getInteger("seeds", 60); seed++) {
      Random random = new Random(seed * 31L + style.name().hashCode());
      Model model = new Model(random);
      ModelRule rule = new ModelRule(random, model, style);
      Simulation simulation = model.simulation;
      List<List<Object>> emitted = new ArrayList<>();
      simulation
          .world()
          .onEmit(
              events ->
                  events.forEach(
                      event ->
                          emitted.add(
                              Stream.of(event.getSource(), event.getData().get("value"))
                                  .toList())));
      model.define(rule.trees.functions);
      simulation.write(() -> simulation.rules().put(RuleSpec.parse(Node.root(rule.spec), null)));

      String what = "seed " + seed + ": " + rule.spec;
      if (style == ModelRule.Style.OBSERVING) {
        if (!observe(model, rule)) {
          continue;
        }
      } else {
        for (int tick = 0; tick < 2; tick++) {
          model.tick++;
          rule.run(rule.members());
          simulation.tick();
        }
      }
      RunReport report = simulation.rules().all().get(0).last();
      assertThat(List.of(report.matched(), report.skipped()))
          .as(what)
          .containsExactly(rule.matched, rule.skipped);
      assertThat(emitted).as(what).isEqualTo(rule.emitted);
      assertSame(model, what);
    }
  }

  /** Makes entities join the filter, and follows the rounds. False if they do not soon end. */
  private static boolean observe(Model model, ModelRule rule) {
    World world = model.simulation.world();
    List<Entity> before = rule.members();
    String name = rule.with.get(0);
    Object value = Map.of("n", 2L, "f", 1.5, "s", "k1").get(name);
    model.rows.forEach(
        (entity, row) -> world.set(entity, name, row.computeIfAbsent(name, same -> value)));
    for (int round = 0; round < 8 && model.rows.size() < 100; round++) {
      List<Entity> added = new ArrayList<>(rule.members());
      added.removeAll(before);
      if (added.isEmpty()) {
        world.flush();
        return true;
      }
      before = rule.members();
      rule.run(added);
    }
    return false;
  }

  private static void assertSame(Model model, String what) {
    World world = model.simulation.world();
    assertThat(world.group().toList()).as(what).isEqualTo(List.copyOf(model.rows.keySet()));
    model.rows.forEach(
        (entity, row) -> {
          for (String name : Model.COMPONENTS) {
            assertThat(model.living(world.getOrNull(entity, name)))
                .as("%s of %s, %s", name, entity, what)
                .isEqualTo(model.living(row.get(name)));
          }
        });
    assertThat(world.getLayers().get("heat").readDoubles()).as(what).isEqualTo(model.heat);
    for (String name : List.of("n", "f")) {
      assertThat(world.getResources().get(name)).as(what).isEqualTo(model.resources.get(name));
    }
  }
}
