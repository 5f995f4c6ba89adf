package dev.orrery.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.hierarchy.Hierarchy;
import dev.orrery.hierarchy.HierarchyModule;
import dev.orrery.hierarchy.TreeRow;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The outline panel of an editor: the view keeps only the set of open nodes. */
class TreeViewExampleTest {
  private final World world = World.builder().module(new HierarchyModule()).build();
  private final Hierarchy hierarchy = Hierarchy.of(world);

  @Test
  void onlyOpenNodesShowTheirChildren() {
    Entity player = spawn("player", null);
    Entity body = spawn("body", player);
    spawn("sword", body);
    spawn("camera", player);
    Set<Entity> open = Set.of(player);

    assertThat(hierarchy.flatten(open::contains).stream().map(this::draw))
        .containsExactly("- player", "  + body", "    camera");
  }

  private String draw(TreeRow row) {
    String handle = row.expanded() ? "- " : row.hasChildren() ? "+ " : "  ";
    return "  ".repeat(row.depth()) + handle + hierarchy.name(row.entity());
  }

  private Entity spawn(String name, Entity parent) {
    return world.blueprint().set("name", name).set("parent", parent).spawn();
  }
}
