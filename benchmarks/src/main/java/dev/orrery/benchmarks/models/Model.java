package dev.orrery.benchmarks.models;

import dev.orrery.benchmarks.models.Run.Agent;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The models, at the sizes of the public ABMFrameworksComparison. */
public enum Model {
  FLOCKING(400, 150, 100),
  SCHELLING(8000, 100, 20),
  WOLF_SHEEP(1500, 100, 100);

  private final int agents;
  private final int side;
  private final int steps;

  Model(int agents, int side, int steps) {
    this.agents = agents;
    this.side = side;
    this.steps = steps;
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

  /** Sets it up with so many times the agents, at equal density. */
  public Run start(Way way, int scale, int seed) {
    if (way == Way.RULES) {
      return new RulesRun(this, agents(scale), side(scale), seed);
    }
    boolean loops = way == Way.LOOPS;
    return switch (this) {
      case FLOCKING -> new MasonFlocking(agents(scale), side(scale), seed, loops);
      case SCHELLING -> new MasonSchelling(agents(scale), side(scale), seed, loops);
      case WOLF_SHEEP -> new MasonWolfSheep(agents(scale), side(scale), seed, loops);
    };
  }

  /** Takes all its steps. */
  public void finish(Run run) {
    for (int i = 0; i < steps; i++) {
      run.step();
    }
  }

  /** What has come of a run, measured in the same way however it was written. */
  public Map<String, Double> outcome(Run run, int scale) {
    List<Agent> all = run.agents();
    return new TreeMap<>(
        switch (this) {
          case FLOCKING -> flocks(all, side(scale));
          case SCHELLING -> neighbourhoods(all, side(scale));
          case WOLF_SHEEP -> Map.of("sheep", count(all, 0), "wolves", count(all, 1));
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
