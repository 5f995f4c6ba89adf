package dev.orrery.spec.internal.study;

import dev.orrery.ecs.Resources;
import dev.orrery.ecs.Type;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.ResourceOverrides;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
import org.hipparchus.random.RandomGenerator;
import org.hipparchus.random.SobolSequenceGenerator;
import org.hipparchus.random.Well19937c;
import org.hipparchus.util.MathArrays;

/**
 * Generates the points of a sweep's {@code sample}. They cover ranges of resource values evenly, by
 * Latin hypercube sampling or a Sobol sequence.
 */
final class Sampling {
  private static final int MAX_RANGES = 100;
  private static final int MAX_VALUES = 1_000_000;

  private Sampling() {}

  /**
   * Returns the points, each as a map from resource path to value. An int resource gets integers.
   */
  static List<Map<String, Object>> points(Node sample, Resources resources) {
    sample.allowing("a sample", List.of("method", "count", "ranges", "seed"));
    SortedMap<String, Node> ranges = sample.get("ranges").members();
    if (ranges.isEmpty() || ranges.size() > MAX_RANGES) {
      throw sample
          .get("ranges")
          .expected("from 1 to " + MAX_RANGES + " ranges, such as {spread: [0.1, 0.5]}");
    }
    if (!sample.get("count").isPresent()) {
      throw sample.get("count").expected("the number of points");
    }
    int count =
        (int)
            sample
                .get("count")
                .whole(1, 1, Math.min(SweepPlan.MAX_RUNS, MAX_VALUES / ranges.size()));
    double[][] shares =
        switch (String.valueOf(sample.get("method").value())) {
          case "lhs" ->
              latinHypercube(
                  count,
                  ranges.size(),
                  new Well19937c(sample.get("seed").whole(0, Long.MIN_VALUE, Long.MAX_VALUE)));
          case "sobol" ->
              Stream.generate(new SobolSequenceGenerator(ranges.size())::nextVector)
                  .limit(count)
                  .toArray(double[][]::new);
          default -> throw sample.get("method").expected("lhs or sobol");
        };
    List<Map<String, Object>> points =
        Stream.<Map<String, Object>>generate(TreeMap::new).limit(count).toList();
    int axis = 0;
    for (Map.Entry<String, Node> range : ranges.entrySet()) {
      DoubleFunction<Object> scale =
          scale(
              range.getValue(),
              range.getValue().at(() -> ResourceOverrides.typeAt(resources, range.getKey())));
      for (int i = 0; i < count; i++) {
        points.get(i).put(range.getKey(), scale.apply(shares[i][axis]));
      }
      axis++;
    }
    return points;
  }

  /**
   * Returns points in the unit cube, such that each of {@code count} equal intervals of every axis
   * holds exactly one.
   */
  private static double[][] latinHypercube(int count, int axes, RandomGenerator random) {
    double[][] shares = new double[count][axes];
    for (int axis = 0; axis < axes; axis++) {
      int[] parts = MathArrays.natural(count);
      MathArrays.shuffle(parts, random);
      for (int i = 0; i < count; i++) {
        shares[i][axis] = (parts[i] + random.nextDouble()) / count;
      }
    }
    return shares;
  }

  private static DoubleFunction<Object> scale(Node range, Type type) {
    if (!(range.value() instanceof List<?> ends
        && ends.size() == 2
        && ends.get(0) instanceof Number low
        && ends.get(1) instanceof Number high
        && low.doubleValue() <= high.doubleValue()
        && Double.isFinite(high.doubleValue() - low.doubleValue()))) {
      throw range.expected("the least and the greatest value, such as [0.1, 0.5]");
    }
    if (type.getKind() == Type.Kind.FLOAT) {
      return share -> low.doubleValue() + share * (high.doubleValue() - low.doubleValue());
    }
    if (type.getKind() != Type.Kind.INT) {
      throw range.refuse(
          "Only a float or an int can be sampled, and this is "
              + type
              + ". List its values under vary.");
    }
    long least =
        range.elements().get(0).whole(0, -WorldDefinition.MAX_SEED, WorldDefinition.MAX_SEED);
    long most =
        range.elements().get(1).whole(0, -WorldDefinition.MAX_SEED, WorldDefinition.MAX_SEED);
    return share -> least + (long) (share * (double) (most - least + 1));
  }
}
