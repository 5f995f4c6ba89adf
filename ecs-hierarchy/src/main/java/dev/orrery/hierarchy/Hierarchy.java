package dev.orrery.hierarchy;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Store;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The trees, linked groups and prefabs of one world.
 *
 * <p>An entity's <i>family</i> is itself, its children, its linked members, and theirs in turn.
 * Despawning, copying and disabling act on the family; only children follow a transform. All of it
 * is kept in ordinary components, so writing {@code parent} by name does what {@link #setParent}
 * does.
 *
 * <p>In a system or an open query each change is one command, and reads show the world without the
 * commands that wait. Lists are immutable copies, and include inactive entities. Reading about a
 * dead entity throws a {@link WorldException}, except in the methods that start with {@code is}.
 */
public final class Hierarchy {
  /** The component that holds a label, which need not be unique. */
  public static final String NAME = "name";

  /** The component that holds an entity's parent. */
  public static final String PARENT = "parent";

  /** The component that holds the owner of the linked group that an entity is in. */
  public static final String LINKED_TO = "linkedTo";

  /** The hidden, read-only tag of every member of a prefab. */
  public static final String PREFAB = "_prefab";

  /** How many levels below its root a node may be. Chains of links have no such limit. */
  public static final int MAX_DEPTH = 32;

  final Prefabs prefabs;
  private final World world;
  private final Store<String> names;
  private final Tree tree;
  private final Tie parents;
  private final Tie links;
  private final Activity activity;

  Hierarchy(
      World world, Store<String> names, Tree tree, Tie links, Activity activity, Prefabs prefabs) {
    this.world = world;
    this.names = names;
    this.tree = tree;
    this.parents = tree.parent;
    this.links = links;
    this.activity = activity;
    this.prefabs = prefabs;
  }

  /**
   * The hierarchy of a world.
   *
   * @throws IllegalStateException if the world has no {@link HierarchyModule}
   */
  public static Hierarchy of(World world) {
    Hierarchy hierarchy = world.extension(Hierarchy.class);
    if (hierarchy == null) {
      throw new IllegalStateException(
          "This world has no hierarchy. Build it with .module(new HierarchyModule()).");
    }
    return hierarchy;
  }

  // Changing the tree

  /**
   * Makes an entity the last child of another; null detaches it. Setting the parent that it has
   * keeps its place. Its transform is from now on relative to the new parent.
   *
   * @throws WorldException if that would close a cycle or pass {@link #MAX_DEPTH}
   */
  public void setParent(Entity child, @Nullable Entity parent) {
    world.set(child, PARENT, parent);
  }

  /**
   * Does as {@link #setParent}, and puts the child at an index, even if it is a child already.
   *
   * @param index its final position; negative or past the end for the last
   */
  public void insertChild(Entity parent, Entity child, int index) {
    world.defer(
        child,
        () -> {
          parents.targets.set(child, parent);
          parents.index.move(child, index);
        });
  }

  /** Detaches the child if it is one of this parent's, and says whether it is one now. */
  public boolean removeChild(Entity parent, Entity child) {
    boolean wasChild = isChild(child, parent);
    world.defer(
        child,
        () -> {
          if (isChild(child, parent)) {
            parents.targets.remove(child);
          }
        });
    return wasChild;
  }

  /** Detaches all children. They stay alive. */
  public void removeChildren(Entity parent) {
    world.defer(parent, () -> children(parent).forEach(parents.targets::remove));
  }

  /**
   * Puts an entity in the linked group of another, whose fate it then shares; null takes it out.
   *
   * @throws WorldException if that would close a cycle
   */
  public void setLinkedTo(Entity member, @Nullable Entity owner) {
    world.set(member, LINKED_TO, owner);
  }

  /** Sets the entity's own switch. Its family is inactive while that is off. */
  public void setEnabled(Entity entity, boolean enabled) {
    if (enabled) {
      activity.disabled.remove(entity);
    } else {
      activity.disabled.set(entity, new Disabled());
    }
  }

  // Looking up

  /** The entity's parent, or null. */
  public @Nullable Entity parent(Entity entity) {
    return tree.parentOf(entity);
  }

  /** The parent, its parent, and so on to the root. */
  public List<Entity> ancestors(Entity entity) {
    return Stream.iterate(parent(entity), Objects::nonNull, this::parent).toList();
  }

  /** The top of the entity's tree: itself if it has no parent. */
  public Entity root(Entity entity) {
    Entity root = tree.findAncestor(entity, above -> parent(above) == null);
    return root == null ? entity : root;
  }

  /** The entities that have children and no parent, in id order. Prefabs are left out. */
  public List<Entity> roots() {
    return parents.index.targets().stream()
        .filter(entity -> parent(entity) == null && !isPrefab(entity))
        .toList();
  }

  /** The number of its ancestors. */
  public int depth(Entity entity) {
    return tree.depth(entity);
  }

  /** The owner of the linked group that the entity is in, or null. */
  public @Nullable Entity linkedTo(Entity entity) {
    return links.targets.getOrNull(entity);
  }

  /** The entity's label, or null. */
  public @Nullable String name(Entity entity) {
    return names.getOrNull(entity);
  }

  /** Whether the first is alive and a direct child of the second. */
  public boolean isChild(Entity entity, Entity parent) {
    return world.contains(entity) && parent.equals(parent(entity));
  }

  /** Whether the first is above the second in a tree. */
  public boolean isAncestor(Entity entity, Entity descendant) {
    return world.contains(descendant) && tree.findAncestor(descendant, entity::equals) != null;
  }

  /** Whether the first is below the second in a tree. */
  public boolean isDescendant(Entity entity, Entity ancestor) {
    return isAncestor(ancestor, entity);
  }

  /** Whether the entity is alive and in no disabled entity's family. */
  public boolean isActive(Entity entity) {
    return world.contains(entity) && !activity.inactive.contains(entity);
  }

  // Looking down

  /** The direct children, in their order. */
  public List<Entity> children(Entity parent) {
    return tree.children(living(parent));
  }

  /** The number of direct children. */
  public int childCount(Entity parent) {
    return parents.index.count(living(parent));
  }

  /** The direct members of the entity's linked group, in id order. */
  public List<Entity> linked(Entity owner) {
    return links.index.holders(living(owner));
  }

  /** The children, their children and so on, in pre-order. */
  public List<Entity> descendants(Entity root) {
    List<Entity> found = new ArrayList<>();
    eachDescendant(root, (entity, depth) -> found.add(entity));
    return Collections.unmodifiableList(found);
  }

  /**
   * Calls back for each descendant in pre-order, with its distance from the root: 1 for a child.
   * The callback may change the tree; an entity that it despawns is not visited later.
   */
  public void eachDescendant(Entity root, ObjIntConsumer<Entity> visitor) {
    tree.walk(
        living(root),
        (entity, depth) -> {
          if (depth > 0 && world.contains(entity)) {
            visitor.accept(entity, depth);
          }
          // A visitor that keeps adding levels must not keep the walk going.
          return depth < MAX_DEPTH;
        });
  }

  /** The first direct child with this name, or null. */
  public @Nullable Entity findChild(Entity parent, String name) {
    return named(children(parent), name);
  }

  /**
   * The first descendant with this name, or null: direct children are tried first, then each
   * child's subtree in the same way.
   */
  public @Nullable Entity findDescendant(Entity root, String name) {
    Deque<Entity> open = new ArrayDeque<>(List.of(root));
    while (!open.isEmpty()) {
      List<Entity> children = children(open.pop());
      Entity found = named(children, name);
      if (found != null) {
        return found;
      }
      for (int i = children.size() - 1; i >= 0; i--) {
        open.push(children.get(i));
      }
    }
    return null;
  }

  /** The direct children that have a tag or other component, in their order. */
  public List<Entity> childrenWith(Entity parent, Class<?> component) {
    return childrenWith(parent, world.store(component).getName());
  }

  /** The direct children that have a tag or other component, in their order. */
  public List<Entity> childrenWith(Entity parent, String component) {
    return holding(children(parent), component);
  }

  /** The descendants that have a tag or other component, in pre-order. */
  public List<Entity> descendantsWith(Entity root, Class<?> component) {
    return descendantsWith(root, world.store(component).getName());
  }

  /** The descendants that have a tag or other component, in pre-order. */
  public List<Entity> descendantsWith(Entity root, String component) {
    return holding(descendants(root), component);
  }

  /** The rows of a tree view of all {@link #roots}. Only the expanded nodes are opened. */
  public List<TreeRow> flatten(Predicate<Entity> expanded) {
    return treeView(0, Integer.MAX_VALUE, expanded).getRows();
  }

  /** At most {@code limit} rows of {@link #flatten}, from {@code offset} on, and their total. */
  public TreeView treeView(int offset, int limit, Predicate<Entity> expanded) {
    return new TreeView(tree, roots(), offset, limit, expanded);
  }

  // Prefabs

  /**
   * Turns an entity's family into a prefab, for good, and lists it in {@link #prefabs}. Queries
   * leave out its members, and whatever joins it later, unless they name {@link #PREFAB}. The
   * entity leaves its parent and linked group, unless that is a prefab too.
   */
  public void makePrefab(Entity root) {
    world.defer(root, () -> prefabs.addAll(List.of(root)));
  }

  /** Whether the entity is alive and a member of a prefab. */
  public boolean isPrefab(Entity entity) {
    return prefabs.contains(entity);
  }

  /**
   * Copies a family as {@link World#copy} does, sets these components on the new root, and returns
   * it. An instance of a prefab is live and stands alone; a copy of a live entity keeps its parent
   * and link.
   */
  public Entity instantiate(Entity original, Object... components) {
    return prefabs.instantiate(original, components);
  }

  /**
   * The living prefabs that were made or converted, oldest first. The resource {@code
   * prefabCollection} lists them.
   */
  public List<Entity> prefabs() {
    return prefabs.list();
  }

  /** The first of the {@link #prefabs} with this name, or null. */
  public @Nullable Entity findPrefab(String name) {
    return named(prefabs(), name);
  }

  /** Those of the {@link #prefabs} whose root has this component. */
  public List<Entity> prefabsWith(Class<?> component) {
    return prefabsWith(world.store(component).getName());
  }

  /** Those of the {@link #prefabs} whose root has this component. */
  public List<Entity> prefabsWith(String component) {
    return holding(prefabs(), component);
  }

  private @Nullable Entity named(List<Entity> entities, String name) {
    return entities.stream().filter(entity -> name.equals(name(entity))).findFirst().orElse(null);
  }

  private List<Entity> holding(List<Entity> entities, String component) {
    return entities.stream().filter(entity -> world.contains(entity, component)).toList();
  }

  private Entity living(Entity entity) {
    if (!world.contains(entity)) {
      throw new WorldException(
          WorldException.Kind.NOT_FOUND,
          "Cannot look below %s: it is despawned, or its spawn waits. Check world.contains(entity) first."
              .formatted(entity));
    }
    return entity;
  }
}
