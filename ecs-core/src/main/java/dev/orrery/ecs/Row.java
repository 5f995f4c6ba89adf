package dev.orrery.ecs;

/** The entity that the callback of {@link View#update} is at. It holds only during that call. */
public interface Row {
  /** The entity. */
  Entity getEntity();

  /**
   * Replaces a component that the view {@linkplain View#writes writes}. If the entity has none, it
   * is added, which is a command.
   */
  void set(Object component);
}
