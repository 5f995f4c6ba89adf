package dev.orrery.hierarchy;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;

/**
 * An object as an editor or a file describes it: a name, parts of any class, and children. A {@link
 * Conversion} turns it into entities. Objects are told apart by identity, not by name.
 */
public final class Authoring {
  private final String name;
  private final List<Object> parts = new ArrayList<>();
  private final List<Authoring> children = new ArrayList<>();

  /** Makes an object with these parts. Its primary entity will carry the name. */
  public Authoring(String name, Object... parts) {
    this.name = name;
    this.parts.addAll(List.of(parts));
  }

  /** Adds a part, and returns this object. */
  public Authoring addPart(Object part) {
    parts.add(requireNonNull(part, "part"));
    return this;
  }

  /** Adds children after those that it has, and returns this object. */
  public Authoring addChildren(Authoring... children) {
    this.children.addAll(List.of(children));
    return this;
  }

  /** Its name. */
  public String getName() {
    return name;
  }

  /** Its parts, in the order in which they are converted. */
  public List<Object> getParts() {
    return List.copyOf(parts);
  }

  /** Its children, in order. */
  public List<Authoring> getChildren() {
    return List.copyOf(children);
  }

  @Override
  public String toString() {
    return "'" + name + "'";
  }
}
