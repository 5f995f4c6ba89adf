package dev.orrery.ecs;

/** Something that stays in a world until it is closed. */
public interface Registration extends AutoCloseable {
  /** Takes it out of the world. Closing twice is harmless. */
  @Override
  void close();
}
