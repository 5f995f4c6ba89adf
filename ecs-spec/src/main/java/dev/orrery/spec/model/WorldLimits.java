package dev.orrery.spec.model;

/**
 * How large one world may grow.
 *
 * @param definitions how many components it may have, and so for each other kind of definition
 */
public record WorldLimits(int entities, int definitions) {
  /** The limits of a service as it comes. */
  public static final WorldLimits DEFAULT = new WorldLimits(5_000_000, 1024);
}
