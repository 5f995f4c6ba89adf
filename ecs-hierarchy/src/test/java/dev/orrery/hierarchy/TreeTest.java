package dev.orrery.hierarchy;

import static dev.orrery.ecs.WorldException.Kind.CONFLICT;
import static dev.orrery.ecs.WorldException.Kind.INVALID;
import static dev.orrery.ecs.WorldException.Kind.NOT_FOUND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TreeTest extends Fixture {
  record Enemy() {}

  @ParameterizedTest
  @CsvSource({"X,1,AXBC", "X,-1,ABCX", "X,99,ABCX", "C,0,CAB", "A,1,BAC", "A,2,BCA", "A,-1,BCA"})
  void anIndexIsTheFinalPosition(String name, int index, String order) {
    Entity root = node("R", node("A"), node("B"), node("C"));
    Entity child = name.equals("X") ? node("X") : hierarchy.findChild(root, name);

    hierarchy.insertChild(root, child, index);

    assertThat(String.join("", names(hierarchy.children(root)))).isEqualTo(order);
  }

  @Test
  void settingAParentAppendsAndSettingItAgainKeepsThePlace() {
    Entity early = node("early");
    Entity root = world.blueprint().key("root").spawn();
    Entity late = node("late");

    hierarchy.setParent(late, root);
    world.patch(early, Map.of("parent", "root"));
    hierarchy.setParent(late, root);

    assertThat(hierarchy.children(root)).containsExactly(late, early);
    assertThat(hierarchy.childCount(root)).isEqualTo(2);
  }

  @Test
  void removingChildrenDetachesThemAndKeepsTheOrderOfTheRest() {
    Entity middle = node("B");
    Entity root = node("R", node("A"), middle, node("C"));

    assertThat(hierarchy.removeChild(node("other"), middle)).isFalse();
    assertThat(hierarchy.removeChild(root, middle)).isTrue();
    assertThat(hierarchy.removeChild(root, middle)).isFalse();
    assertThat(names(hierarchy.children(root))).containsExactly("A", "C");
    assertThat(names(hierarchy.children(world.copy(root)))).containsExactly("A", "C");

    hierarchy.removeChildren(root);
    assertThat(hierarchy.children(root)).isEmpty();
    assertThat(world.getEntityCount()).isEqualTo(8);
  }

  @Test
  void anEntityKnowsWhatIsAboveIt() {
    Entity weapon = node("weapon");
    Entity body = node("body", weapon);
    Entity player = node("player", body);
    Entity rock = node("rock");

    assertThat(hierarchy.ancestors(weapon)).containsExactly(body, player);
    assertThat(hierarchy.depth(weapon)).isEqualTo(2);
    assertThat(hierarchy.root(weapon)).isEqualTo(player);
    assertThat(hierarchy.root(rock)).isEqualTo(rock);
    assertThat(hierarchy.roots()).containsExactly(player);
    assertThat(hierarchy.isAncestor(player, weapon)).isTrue();
    assertThat(hierarchy.isDescendant(weapon, player)).isTrue();
    assertThat(hierarchy.isAncestor(weapon, player)).isFalse();
    assertThat(hierarchy.isAncestor(player, player)).isFalse();
  }

  @Test
  void aSearchByNameTriesDirectChildrenAndThenEachSubtree() {
    Entity t3 = node("T");
    Entity root = node("R", node("A", node("A1", t3)), node("B", node("T")));
    assertThat(hierarchy.findChild(root, "T")).isNull();
    assertThat(hierarchy.findDescendant(root, "T")).isEqualTo(t3);
    assertThat(hierarchy.findDescendant(root, "R")).isNull();

    Entity t1 = node("T");
    hierarchy.setParent(t1, root);
    assertThat(hierarchy.findDescendant(root, "T")).isEqualTo(t1);
  }

  @Test
  void aSearchByTagGoesInPreOrderAndIncludesTheInactive() {
    Entity c = node("c");
    Entity b = node("b");
    Entity root = node("r", node("a", c), b);
    List.of(root, b, c).forEach(entity -> world.set(entity, new Enemy()));
    hierarchy.setEnabled(b, false);

    assertThat(hierarchy.childrenWith(root, Enemy.class)).containsExactly(b);
    assertThat(hierarchy.descendantsWith(root, Enemy.class)).containsExactly(c, b);
    assertThat(hierarchy.descendantsWith(root, "unknown")).isEmpty();
  }

  @Test
  void aVisitorMayDespawnWhatItHasNotReached() {
    Entity doomed = node("b", node("d"));
    Entity root = node("r", node("a", node("c")), doomed, node("e"));
    List<String> seen = new ArrayList<>();

    hierarchy.eachDescendant(
        root,
        (entity, depth) -> {
          seen.add(hierarchy.name(entity) + depth);
          world.despawn(doomed);
        });

    assertThat(seen).containsExactly("a1", "c2", "e1");
  }

  @Test
  void aTreeViewOpensOnlyExpandedNodesAndCountsAllPages() {
    Entity c = node("c");
    Entity a = node("a", c);
    Entity b = node("b");
    Entity root = node("r", a, b);

    assertThat(hierarchy.flatten(a::equals)).containsExactly(new TreeRow(root, 0, true, false));
    TreeView page = hierarchy.treeView(1, 2, entity -> true);
    assertThat(page.getRows())
        .containsExactly(new TreeRow(a, 1, true, true), new TreeRow(c, 2, false, false));
    assertThat(page.getTotal()).isEqualTo(4);
    assertRefused(INVALID, "0 or more", () -> hierarchy.treeView(-1, 2, entity -> true));
  }

  @Test
  void aCycleThroughParentsOrLinksIsRefusedWithTheRestOfItsWrite() {
    Entity child = node("child");
    Entity top = node("top", child);
    Entity member = node("member");
    hierarchy.setLinkedTo(member, child);

    assertRefused(CONFLICT, "cycle", () -> hierarchy.setParent(top, top));
    assertRefused(CONFLICT, "cycle", () -> hierarchy.insertChild(child, top, 0));
    assertRefused(CONFLICT, "cycle", () -> hierarchy.setLinkedTo(child, member));
    assertRefused(CONFLICT, "cycle", () -> world.patch(top, Map.of("parent", member, "hp", 1)));
    assertRefused(
        CONFLICT, "cycle", () -> world.patch(top, Map.of("parent", node("x"), "linkedTo", member)));

    assertThat(world.capture(List.of(top)).get(0).getNames()).containsExactly("name");
    assertThat(world.family(top)).containsExactly(top, child, member);
  }

  @Test
  void aSpawnCannotBeItsOwnParent() {
    assertRefused(INVALID, "living", () -> world.blueprint().set("parent", new Entity(1)).spawn());
    assertThat(world.getEntityCount()).isZero();
  }

  @Test
  void noNodeGoesDeeperThanThirtyTwoLevels() {
    Entity leaf = node("leaf");
    Entity top = leaf;
    for (int i = 0; i < 32; i++) {
      top = node("n", top);
    }
    Entity root = top;

    assertThat(hierarchy.depth(leaf)).isEqualTo(32);
    assertThat(hierarchy.descendants(root)).hasSize(32).endsWith(leaf);
    assertRefused(CONFLICT, "32 levels", () -> world.blueprint().set("parent", leaf).spawn());
    assertRefused(CONFLICT, "32 levels", () -> hierarchy.setParent(root, node("above")));
    assertRefused(CONFLICT, "cycle", () -> hierarchy.setParent(root, leaf));
    assertThat(hierarchy.depth(world.copy(leaf))).isEqualTo(32);
  }

  @Test
  void theDeadAreNeitherParentsNorAsked() {
    Entity dead = node("dead");
    Entity child = node("child");
    world.despawn(dead);

    assertRefused(INVALID, "living", () -> hierarchy.setParent(child, dead));
    assertRefused(INVALID, "null as parent", () -> hierarchy.setParent(child, new Entity(0)));
    assertRefused(INVALID, "living", () -> hierarchy.setLinkedTo(child, dead));
    assertRefused(NOT_FOUND, "entity 1", () -> hierarchy.setParent(dead, child));
    assertRefused(NOT_FOUND, "entity 1", () -> hierarchy.children(dead));
    assertRefused(NOT_FOUND, "entity 1", () -> hierarchy.depth(dead));
    assertThat(hierarchy.isActive(dead)).isFalse();
  }

  @Test
  void aChildThatMovesBeforeItsParentIsDespawnedLives() {
    Entity saved = node("saved");
    Entity lost = node("lost");
    Entity old = node("old", saved, lost);
    Entity home = node("home");

    inASystem(
        () -> {
          hierarchy.setParent(saved, home);
          world.despawn(old);
          hierarchy.setParent(lost, home);
          hierarchy.setParent(home, old);
        });

    assertThat(world.group()).containsExactly(saved, home);
    assertThat(hierarchy.ancestors(saved)).containsExactly(home);
  }

  @Test
  void changesInAQueryWaitAndApplyInOrder() {
    Entity a = node("a");
    Entity root = node("r", a, node("b"));
    world.set(root, new Enemy());

    world
        .group("enemy")
        .each(
            entity -> {
              Entity gone = node("gone");
              hierarchy.setParent(gone, root);
              hierarchy.insertChild(root, node("first"), 0);
              hierarchy.removeChild(root, gone);
              hierarchy.removeChild(root, a);
              hierarchy.setParent(root, root);
              assertThat(names(hierarchy.children(root))).containsExactly("a", "b");
            });

    assertThat(names(hierarchy.children(root))).containsExactly("first", "b");
    assertThat(world.getSkippedCommands()).isEqualTo(1);
  }

  @Test
  void aWorldWithoutTheModuleSaysHowToGetIt() {
    assertThatIllegalStateException()
        .isThrownBy(() -> Hierarchy.of(World.builder().build()))
        .withMessageContaining("new HierarchyModule()");
  }
}
