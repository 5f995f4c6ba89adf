package dev.orrery.spec.internal.model;

import dev.orrery.ecs.World;
import dev.orrery.spec.internal.expression.syntax.ExpressionLimits;
import java.util.stream.IntStream;

/**
 * How large one world may grow.
 *
 * @param definitions how many components it may have, and so for each other kind but rules
 * @param expressionLength the characters of one expression
 * @param expressionDepth the levels of brackets in one expression
 * @param memory makes what keeps it within the heap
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

  /** The limits of a service as it comes. */
  public static final WorldLimits DEFAULT = new WorldLimits(5_000_000, 1024);

  /** All that the engine can hold. */
  public static final WorldLimits NONE =
      new WorldLimits(
          1 << 28,
          1 << 16,
          1 << 16,
          ExpressionLimits.MAX_LENGTH,
          ExpressionLimits.MAX_DEPTH,
          MemoryGuard.NONE);

  /**
   * With as many rules as other definitions, all expressions that parse, and no limit on memory.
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

  /** These limits with other guards of memory. */
  public WorldLimits guardedBy(MemoryGuard.Factory guards) {
    return new WorldLimits(entities, definitions, rules, expressionLength, expressionDepth, guards);
  }

  /** These limits, raised as far as it takes to admit a simulation as it is. */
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
