package dev.orrery.ecs;

/** Gives a world the ordered reference {@code parent}, as its extension {@link Reference}. */
public final class Parents implements WorldModule {
  @Override
  public String getName() {
    return "parents";
  }

  @Override
  public void install(Installation installation) {
    installation.extend(
        Reference.class,
        installation
            .declare("parent", Entity.class)
            .reference("", Reference.Option.DIES_WITH_TARGET, Reference.Option.KEEPS_ORDER));
  }
}
