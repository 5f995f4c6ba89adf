package dev.orrery.spec.internal.oracle;

import static dev.orrery.spec.internal.model.Specs.world;
import static dev.orrery.spec.internal.rules.Runs.eval;
import static dev.orrery.spec.internal.rules.Runs.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.orrery.ecs.Layers;
import dev.orrery.ecs.Vec2;
import dev.orrery.spec.internal.model.Simulation;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds cells, distances, diffusion and paths against a grid that is only a list of which cells
 * touch.
 */
class GridPropertyTest {
  private record Grid(int width, int height, boolean wrap, int neighbours) {
    int size() {
      return width * height;
    }

    String point(int cell) {
      return "vec2(%d, %d)".formatted(cell % width, cell / width);
    }

    int cell(Object point) {
      return ((int) ((Vec2) point).y()) * width + (int) ((Vec2) point).x();
    }

    List<Integer> cells(Object points) {
      return ((List<?>) points).stream().map(this::cell).toList();
    }

    Set<Integer> touching(int cell) {
      Set<Integer> found = new TreeSet<>();
      int slant = cell / width % 2 == 0 ? -1 : 1;
      for (int up = -1; up <= 1; up++) {
        for (int across = -1; across <= 1; across++) {
          int x = wrap ? Math.floorMod(cell % width + across, width) : cell % width + across;
          int y = wrap ? Math.floorMod(cell / width + up, height) : cell / width + up;
          boolean touches =
              across == 0 || up == 0 || neighbours == 8 || (neighbours == 6 && across == slant);
          if (touches && x >= 0 && x < width && y >= 0 && y < height) {
            found.add(y * width + x);
          }
        }
      }
      found.remove(cell);
      return found;
    }

    /**
     * The least cost from one cell to each, where a step costs what the cell that it enters does.
     */
    double[] cheapest(int from, IntToDoubleFunction cost) {
      double[] least = new double[size()];
      Arrays.fill(least, Double.POSITIVE_INFINITY);
      least[from] = 0;
      for (int round = 0; round < size(); round++) {
        for (int cell = 0; cell < size(); cell++) {
          for (int next : touching(cell)) {
            least[next] = Math.min(least[next], least[cell] + cost.applyAsDouble(next));
          }
        }
      }
      return least;
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 36));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aGridBehavesAsItsTouchingCellsSay(int seed) {
    Random random = new Random(seed);
    Grid grid =
        new Grid(
            1 + random.nextInt(8), 2 + 2 * random.nextInt(4), seed % 2 == 0, 4 + 2 * (seed % 3));
    Simulation simulation =
        world(
            """
      seed: %d
      space: {size: [%d, %d], grid: true, wrap: %s, neighbours: %d}
      components: {position: vec2}
      layers: {heat: {set: random()}, toll: {type: int, set: "randomInt(0, 4)"}, sum: float}
      entities: [{count: cells().size(), set: {position: "cells()[index]"}}]
      """
                .formatted(seed, grid.width, grid.height, grid.wrap, grid.neighbours));
    int from = random.nextInt(grid.size());
    checkReach(simulation, grid, from, random.nextInt(4));
    checkPaths(simulation, grid, from);
    checkDiffusion(simulation, grid, random.nextDouble());
  }

  private static void checkReach(Simulation simulation, Grid grid, int from, int radius) {
    double[] steps = grid.cheapest(from, cell -> 1);
    List<Integer> inReach =
        IntStream.range(0, grid.size()).filter(cell -> steps[cell] <= radius).boxed().toList();
    String at = grid.point(from);
    assertThat(eval(simulation, "cells().map(c, distance(%s, c))".formatted(at)))
        .as("%s", grid)
        .isEqualTo(Arrays.stream(steps).boxed().toList());
    assertThat(
            grid.cells(eval(simulation, "near(%s, %d).map(o, o.position)".formatted(at, radius))))
        .isEqualTo(inReach);
    assertThat(grid.cells(eval(simulation, "cells(%s, %d) + [%1$s]".formatted(at, radius))))
        .containsExactlyInAnyOrderElementsOf(inReach);
  }

  private static void checkPaths(Simulation simulation, Grid grid, int from) {
    long[] tolls = simulation.world().getLayers().get("toll").readLongs();
    double[] least =
        grid.cheapest(
            from, cell -> tolls[cell] == 4 ? Double.POSITIVE_INFINITY : (double) tolls[cell]);
    for (int to = 0; to < grid.size(); to += 3) {
      Object way =
          eval(
              simulation,
              "path(%s, %s, c, toll[c] == 4 ? null : toll[c])"
                  .formatted(grid.point(from), grid.point(to)));
      assertThat(way == null).isEqualTo(Double.isInfinite(least[to]));
      if (way != null) {
        int at = from;
        long paid = 0;
        for (int cell : grid.cells(way)) {
          assertThat(grid.touching(at)).contains(cell);
          paid += tolls[cell];
          at = cell;
        }
        assertThat(at).isEqualTo(to);
        assertThat((double) paid).isEqualTo(least[to]);
      }
    }
  }

  private static void checkDiffusion(Simulation simulation, Grid grid, double share) {
    Layers layers = simulation.world().getLayers();
    double[] before = layers.get("heat").readDoubles().clone();
    double[] sums = new double[grid.size()];
    double[] after = before.clone();
    for (int cell = 0; cell < grid.size(); cell++) {
      for (int next : grid.touching(cell)) {
        after[cell] -= before[cell] * share / grid.neighbours;
        after[next] += before[cell] * share / grid.neighbours;
        sums[cell] += before[next];
      }
    }
    run(simulation, "{cells: true, do: {set: {'sum[here]': 'cells(here, 1).sum(c, heat[c])'}}}");
    run(simulation, "{do: {diffuse: {heat: %s}}}".formatted(share));
    assertThat(layers.get("sum").readDoubles()).containsExactly(sums, within(1e-12));
    assertThat(layers.get("heat").readDoubles())
        .as("%s", grid)
        .containsExactly(after, within(1e-12));
  }
}
