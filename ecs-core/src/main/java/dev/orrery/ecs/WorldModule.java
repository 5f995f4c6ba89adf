package dev.orrery.ecs;

/**
 * A bundle of components, systems and observers. A module has no state of its own, since one
 * instance serves many worlds: it keeps all in components, resources and the indexes of {@link
 * Declaration}, where atomic writes cover it.
 */
public interface WorldModule {
  /** The name by which a world spec asks for it. */
  String getName();

  /** Its version. Raise it when the module behaves differently. */
  default int getVersion() {
    return 1;
  }

  /** Sets up a new world, which has no entities yet. It may not spawn any. */
  void install(Installation installation);
}
