package dev.orrery.benchmarks;

import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import dev.orrery.spec.internal.model.FilterSpec;
import dev.orrery.spec.internal.model.GroupSpec;
import dev.orrery.spec.internal.model.Simulation;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.model.WorldLimits;
import dev.orrery.spec.internal.rules.RuleSpec;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.management.JMException;

/**
 * Replaces a rule and asks new queries again and again, and shows what the process holds meanwhile.
 * Each text has other operators as well as other numbers, so each needs a class of its own.
 */
final class Churn {
  private static final int STAGES = 5;
  private static final int RULES = 10_000;
  private static final int QUERIES = 100_000;

  private Churn() {}

  static void report(Jmh unused) throws JMException {
    Node spec = yaml("{name: churn, entities: [{count: 10, components: {hp: 1}}]}");
    Simulation simulation =
        new WorldDefinition(spec, Map.of()).build(List.of(), WorldLimits.DEFAULT).simulation();
    System.out.println("| rules replaced | queries | heap, MB | metaspace, MB |");
    System.out.println("|---|---|---|---|");
    for (int query = 1; query <= QUERIES; query++) {
      GroupSpec where = GroupSpec.parse(yaml("{where: '" + formula(query) + " > 0'}"));
      simulation.read(() -> simulation.filters().matches(new FilterSpec(where, null, false)));
      if (query % (QUERIES / RULES) == 0) {
        Node rule = yaml("{with: [hp], do: [{set: {hp: '" + formula(query) + "'}}]}");
        simulation.write(() -> simulation.rules().put(RuleSpec.parse(rule, "churn")));
        simulation.tick();
      }
      if (query % (QUERIES / STAGES) == 0) {
        System.out.printf(
            Locale.ROOT,
            "| %,d | %,d | %.1f | %.1f |%n",
            query / (QUERIES / RULES),
            query,
            Memory.liveBytes() / 1e6,
            Memory.metaspaceBytes() / 1e6);
      }
    }
  }

  /** The operators spell the number in base 4. */
  private static String formula(int number) {
    StringBuilder text = new StringBuilder("hp");
    for (int rest = number; rest > 0; rest /= 4) {
      text.append(' ').append("+-*/".charAt(rest % 4)).append(' ').append(rest);
    }
    return text.toString();
  }

  private static Node yaml(String text) {
    return Node.root(Documents.read(text, Format.YAML, DocumentLimits.DEFAULT));
  }
}
