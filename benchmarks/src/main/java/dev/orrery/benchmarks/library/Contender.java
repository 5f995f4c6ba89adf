package dev.orrery.benchmarks.library;

/**
 * One world of one library, with a system that moves its entities. Each entity has a slot: a number
 * that gives its first values, and under which its handle is kept. Each method has finished all its
 * work when it returns, whatever the library would rather put off.
 */
public interface Contender {
  /** Every number stays a multiple of this, so no library's result depends on rounding. */
  double DT = 0.5;

  /** Is shown one entity. */
  interface Census {
    void count(double x, double y, int health, int tags);
  }

  /** An empty world with room for this many, where the library can be told. */
  static Contender of(String library, int capacity) {
    return switch (library) {
      case "Orrery" -> new OrreryContender(capacity);
      case "artemis-odb" -> new ArtemisContender(capacity);
      case "Fleks" -> new FleksContender(capacity);
      case "Dominion" -> new DominionContender(capacity);
      case "Ashley" -> new AshleyContender(capacity);
      default -> throw new IllegalArgumentException("There is no library " + library);
    };
  }

  /** The x of a slot's velocity, whose y is 1. Its position begins at (slot, 0). */
  static double speed(int slot) {
    return slot & 7;
  }

  /** Spawns an entity for each of these slots, one by one. */
  void spawn(int[] slots);

  /** Spawns entities that have only a position, and so neither move nor are despawned. */
  void spawnScenery(int count);

  /** Gives each entity the tags that the six lowest bits of its slot stand for. */
  void tagAll();

  /** Lines up the handles of these slots, for the methods that work on the chosen. */
  void choose(int[] slots);

  /** Runs {@code position += velocity * DT} as a system. */
  void move();

  void despawnChosen();

  /** Despawns all entities that move, in the library's fastest way. */
  void despawnAll();

  /** Gives each chosen entity a health of its index among them, plus 1. */
  void addHealthToChosen();

  void removeHealthFromChosen();

  /** The sum of x and y over the positions of the chosen. */
  double sumChosen();

  /** Shows every entity that moves. One without health has 0. */
  void survey(Census census);

  /** Drops the handles, so that only the library's own memory is left. */
  void forgetHandles();

  /** Frees what the collector would not. */
  default void close() {}
}
