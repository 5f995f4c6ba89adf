package dev.orrery.hierarchy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ActivityTest extends Fixture {
  private final Entity a = node("a");
  private final Entity b = world.blueprint().set("name", "b").set("parent", a).spawn();
  private final Entity c = world.blueprint().set("name", "c").set("parent", b).spawn();

  @Test
  void disablingReachesTheFamilyAndEachSwitchIsRemembered() {
    hierarchy.setEnabled(b, false);
    assertThat(world.group()).containsExactly(a);
    hierarchy.setEnabled(b, true);
    assertThat(world.group()).containsExactly(a, b, c);

    hierarchy.setEnabled(b, false);
    world.set(c, new Disabled());
    hierarchy.setEnabled(b, true);
    assertThat(world.group()).containsExactly(a, b);
  }

  @Test
  void anEntityIsActiveOnlyWhileBothItsParentAndItsOwnerAre() {
    Entity owner = world.spawn(new Disabled());
    hierarchy.setLinkedTo(c, owner);
    hierarchy.setEnabled(a, false);

    hierarchy.setEnabled(owner, true);
    assertThat(hierarchy.isActive(c)).isFalse();
    hierarchy.setParent(c, null);
    assertThat(hierarchy.isActive(c)).isTrue();
  }

  @Test
  void namingEitherTagAsksForTheInactive() {
    world.set(b, "disabled", true);

    assertThat(world.group("disabled")).containsExactly(b);
    assertThat(world.query(Inactive.class)).containsExactly(b, c);
    assertThat(world.group("name").including(Inactive.class)).containsExactly(a, b, c);
  }

  @Test
  void deactivationIsARemoveThatIsNoDespawn() {
    List<String> told = new ArrayList<>();
    world
        .observe("name")
        .onRemove(e -> told.add(e.getOld().getOrNull("name") + " " + e.isDespawned()));

    hierarchy.setEnabled(b, false);
    world.flush();

    assertThat(told).containsExactly("b false", "c false");
  }

  @Test
  void inactiveIsReadOnlyAndACopyWorksItOutAfresh() {
    hierarchy.setEnabled(a, false);

    assertRefused(WorldException.Kind.INVALID, "read-only", () -> world.remove(b, Inactive.class));
    assertRefused(WorldException.Kind.INVALID, "read-only", () -> world.spawn(new Inactive()));
    assertThat(hierarchy.isActive(world.copy(b))).isFalse();
    assertThat(hierarchy.isActive(world.blueprint().set("parent", null).copy(b))).isTrue();
  }
}
