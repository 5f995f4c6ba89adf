package dev.orrery.benchmarks.ticks;

import dev.orrery.benchmarks.library.Contender;

/** A full world of one library, whose systems follow a {@link Script}. */
public interface Game {
  static Game of(String library, Script script) {
    return switch (library) {
      case "Orrery" -> new OrreryGame(script);
      case "artemis-odb" -> new ArtemisGame(script);
      case "Fleks" -> new FleksGame(script);
      case "Dominion" -> new DominionGame(script);
      case "Ashley" -> new AshleyGame(script);
      default -> throw new IllegalArgumentException("There is no library " + library);
    };
  }

  /** Runs all systems once, and finishes whatever the library would rather put off. */
  void tick();

  /** Shows every entity. One without a burn has a health of 0, and the tag is the lowest bit. */
  void survey(Contender.Census census);
}
