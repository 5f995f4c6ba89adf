package dev.orrery.benchmarks.models;

import static java.util.Objects.requireNonNull;

import dev.orrery.benchmarks.models.Run.Agent;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The models. The first three have the sizes of the public ABMFrameworksComparison. */
public enum Model {
  FLOCKING(400, 150, 100),
  SCHELLING(8000, 100, 20),
  WOLF_SHEEP(1500, 100, 100),
  LIFE(40_000, 200, 50),
  COINS(5000, 0, 100),
  CONTAGION(10_000, 0, 50),
  BANK_RESERVES(100, 20, 1000),
  TERMITES(100, 101, 1000),

  /** Each step adds an agent. */
  PREFERENTIAL(2000, 0, 0),

  WOLF_SHEEP_LAYER(1500, 100, 100),
  LIFE_LAYER(1_000_000, 1000, 50),
  DIFFUSION(1_000_000, 1000, 50);

  private final int agents;
  private final int side;
  private final int steps;

  Model(int agents, int side, int steps) {
    this.agents = agents;
    this.side = side;
    this.steps = steps;
  }

  /** The ways in which it is written. */
  public List<Way> ways() {
    return compareTo(WOLF_SHEEP) <= 0 ? List.of(Way.values()) : List.of(Way.RULES, Way.ARRAYS);
  }

  /** Its name in tables and files. */
  public String title() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** How many agents it starts with at this scale. */
  public int agents(int scale) {
    return agents * scale;
  }

  private int side(int scale) {
    return (int) Math.round(side * Math.sqrt(scale));
  }

  /**
   * What sets it up with so many times the agents, at equal density. Only reading its spec is done
   * beforehand.
   */
  public Supplier<Run> start(Way way, int scale, int seed) {
    int count = agents(scale);
    int length = side(scale);
    return switch (way) {
      case RULES -> RulesRun.prepare(this, count, length, seed);
      case ARRAYS -> () -> onArrays(count, length, seed);
      case MASON, LOOPS -> () -> inMason(count, length, seed, way == Way.LOOPS);
    };
  }

  /** The same, which also takes all its steps. */
  public Supplier<Run> prepare(Way way, int scale, int seed) {
    Supplier<Run> start = start(way, scale, seed);
    return () -> {
      Run run = start.get();
      for (int left = steps > 0 ? steps : agents(scale); left > 0; left--) {
        run.step();
      }
      return run;
    };
  }

  private Run onArrays(int count, int length, int seed) {
    return switch (this) {
      case FLOCKING -> new ArraysFlocking(count, length, seed);
      case SCHELLING -> new ArraysSchelling(count, length, seed);
      case DIFFUSION -> new ArraysDiffusion(length, seed);
      case WOLF_SHEEP, WOLF_SHEEP_LAYER -> new ArraysWolfSheep(count, length, seed);
      case LIFE, LIFE_LAYER -> new ArraysLife(length, seed);
      case COINS -> new ArraysCoins(count, seed);
      case CONTAGION -> new ArraysContagion(count, seed);
      case BANK_RESERVES -> new ArraysBank(count, length, seed);
      case TERMITES -> new ArraysTermites(count, length, seed);
      case PREFERENTIAL -> new ArraysPreferential(seed);
    };
  }

  private Run inMason(int count, int length, int seed, boolean loops) {
    return switch (this) {
      case FLOCKING -> new MasonFlocking(count, length, seed, loops);
      case SCHELLING -> new MasonSchelling(count, length, seed, loops);
      case WOLF_SHEEP -> new MasonWolfSheep(count, length, seed, loops);
      default -> throw new IllegalArgumentException(title() + " is not written for MASON.");
    };
  }

  /** What has come of a run, measured in the same way however it was written. */
  public Map<String, Double> outcome(Run run, int scale) {
    List<Agent> all = run.agents();
    return new TreeMap<>(
        switch (this) {
          case FLOCKING -> flocks(all, side(scale));
          case SCHELLING -> neighbourhoods(all, side(scale));
          case WOLF_SHEEP, WOLF_SHEEP_LAYER ->
              Map.of("sheep", count(all, 0), "wolves", count(all, 1));
          case DIFFUSION -> Map.of("warm", count(all, 1));
          case LIFE, LIFE_LAYER -> Map.of("alive", count(all, 1));
          case CONTAGION -> Map.of("infected", count(all, 1));
          case COINS, BANK_RESERVES, PREFERENTIAL ->
              Map.of("with none", count(all, 0), "with one", count(all, 1));
          case TERMITES ->
              Map.of(
                  "chips around a chip",
                  requireNonNull(neighbourhoods(all, side(scale)).get("like neighbours")));
        });
  }

  private static double count(List<Agent> all, int kind) {
    return (double) all.stream().filter(agent -> agent.kind() == kind).count();
  }

  private static Map<String, Double> flocks(List<Agent> birds, int side) {
    double mates = 0;
    double agreement = 0;
    for (Agent a : birds) {
      for (Agent b : birds) {
        double x = Math.abs(Math.abs(a.x() - b.x()) - side / 2.0) - side / 2.0;
        double y = Math.abs(Math.abs(a.y() - b.y()) - side / 2.0) - side / 2.0;
        if (x * x + y * y <= MasonFlocking.SIGHT * MasonFlocking.SIGHT && !a.equals(b)) {
          mates++;
          agreement += a.dx() * b.dx() + a.dy() * b.dy();
        }
      }
    }
    return Map.of("mates", mates / birds.size(), "alignment", agreement / mates);
  }

  private static Map<String, Double> neighbourhoods(List<Agent> households, int side) {
    int reach = MasonSchelling.REACH;
    int[][] town = new int[side + 2 * reach][side + 2 * reach];
    households.forEach(a -> town[(int) a.x() + reach][(int) a.y() + reach] = a.kind() + 1);
    double alike = 0;
    double content = 0;
    for (Agent a : households) {
      int like = -1;
      for (int x = 0; x <= 2 * reach; x++) {
        for (int y = 0; y <= 2 * reach; y++) {
          like += town[(int) a.x() + x][(int) a.y() + y] == a.kind() + 1 ? 1 : 0;
        }
      }
      alike += like;
      content += like >= MasonSchelling.WANTED ? 1 : 0;
    }
    return Map.of(
        "like neighbours", alike / households.size(), "content", content / households.size());
  }
}
