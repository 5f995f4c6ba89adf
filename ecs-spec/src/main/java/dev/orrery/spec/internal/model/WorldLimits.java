package dev.orrery.spec.internal.model;

import dev.orrery.ecs.World;
import dev.orrery.spec.internal.expression.syntax.ExpressionLimits;
import java.util.stream.IntStream;

/**
 * The limits on the size of one world.
 *
 * @param definitions the most components, and likewise the most definitions of each other kind
 *     except rules
 * @param expressionLength the most characters in one expression
 * @param expressionDepth the most levels of brackets in one expression
 * @param memory creates the guard that limits the world's heap use
 */
public record WorldLimits(
    int entities,
    int definitions,
    int rules,
    int expressionLength,
    int expressionDepth,
    MemoryGuard.Factory memory) {
  /** The highest limit on the characters of an expression. */
  public static final int MAX_EXPRESSION_LENGTH = ExpressionLimits.MAX_LENGTH;

  /** The highest limit on the nesting of an expression. */
  public static final int MAX_EXPRESSION_DEPTH = ExpressionLimits.MAX_DEPTH;

  /** The default limits of the service. */
  public static final WorldLimits DEFAULT = new WorldLimits(5_000_000, 1024);

  /** The highest limits that the engine supports. */
  public static final WorldLimits NONE =
      new WorldLimits(
          1 << 28,
          1 << 16,
          1 << 16,
          ExpressionLimits.MAX_LENGTH,
          ExpressionLimits.MAX_DEPTH,
          MemoryGuard.NONE);

  /**
   * Creates limits that allow as many rules as other definitions, the largest expressions that
   * parse, and any amount of memory.
   */
  public WorldLimits(int entities, int definitions) {
    this(
        entities,
        definitions,
        definitions,
        ExpressionLimits.MAX_LENGTH,
        ExpressionLimits.MAX_DEPTH,
        MemoryGuard.NONE);
  }

  /** Returns these limits with another factory of memory guards. */
  public WorldLimits guardedBy(MemoryGuard.Factory guards) {
    return new WorldLimits(entities, definitions, rules, expressionLength, expressionDepth, guards);
  }

  /** Returns these limits, raised where necessary so that an existing simulation fits them. */
  public WorldLimits admitting(Simulation simulation) {
    World world = simulation.world();
    int most =
        IntStream.of(
                definitions,
                world.getComponents().getTypes().size(),
                world.getResources().getTypes().size(),
                simulation.prefabs().catalog().all().size(),
                simulation.filters().groups().all().size(),
                simulation.probes().catalog().all().size(),
                simulation.tables().catalog().all().size(),
                simulation.invariants().catalog().all().size(),
                simulation.context().functions().catalog().all().size(),
                world.getLayers().getNames().size())
            .max()
            .orElseThrow();
    return new WorldLimits(
        Math.max(entities, world.getEntityCount()),
        most,
        Math.max(rules, simulation.rules().all().size()),
        Math.max(expressionLength, simulation.context().bounds().longest()),
        Math.max(expressionDepth, simulation.context().bounds().deepest()),
        memory);
  }
}
