package dev.orrery.spec.model;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.hierarchy.Hierarchy;
import dev.orrery.hierarchy.Inactive;
import dev.orrery.spec.data.Json;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** A world together with the definitions that came to it as data. One thread at a time uses it. */
public final class Simulation {
  private static final int MAX_WARNINGS = 16;
  private static final Pattern ID = Pattern.compile("[0-9]{1,18}");

  private final World world;
  private final boolean strict;
  private final WorldLimits limits;
  private final Catalog<GroupSpec> groups;
  private final Prefabs prefabs;
  private final Group everyone;

  Simulation(World world, boolean strict, WorldLimits limits) {
    this.world = world;
    this.strict = strict;
    this.limits = limits;
    this.groups = new Catalog<>("group", limits.definitions());
    this.prefabs = new Prefabs(world, limits.definitions());
    this.everyone = world.group().including(Inactive.class);
  }

  /** The world. */
  public World world() {
    return world;
  }

  /** The named filters. */
  public Catalog<GroupSpec> groups() {
    return groups;
  }

  /** The templates that entity specs may start from. */
  public Prefabs prefabs() {
    return prefabs;
  }

  /** The number of entities, inactive ones included and prefabs left out. */
  public int entityCount() {
    return everyone.count();
  }

  /** The living entity with this id or key. */
  public Entity entity(String idOrKey) {
    return find(world, idOrKey);
  }

  static Entity find(World world, String idOrKey) {
    if (!ID.matcher(idOrKey).matches()) {
      return world.entity(idOrKey);
    }
    Entity entity = new Entity(Long.parseLong(idOrKey));
    if (!world.contains(entity) || Hierarchy.of(world).isPrefab(entity)) {
      throw new WorldException(
          WorldException.Kind.NOT_FOUND,
          "There is no " + entity + ": it was despawned, or never spawned. Query for the living.");
    }
    return entity;
  }

  /**
   * Spawns all of the specs or none, and returns the top-level entities in order.
   *
   * @param upsert whether a spec whose key exists is laid over that entity
   */
  public List<Entity> spawn(List<EntitySpec> specs, boolean upsert) {
    return world.atomically(
        () -> new Spawner(world, prefabs, upsert, limits.entities()).spawn(specs));
  }

  /** A filter's components together with those of its group, which must exist. */
  public GroupSpec resolve(FilterSpec filter) {
    return filter.group() == null
        ? filter.components()
        : groups.get(filter.group(), WorldException.Kind.INVALID).and(filter.components());
  }

  /** The live set of entities that pass a filter. */
  public Group select(FilterSpec filter) {
    GroupSpec all = resolve(filter);
    Group group =
        world
            .group(all.with().toArray(String[]::new))
            .without(all.without().toArray(String[]::new));
    return filter.includeInactive() ? group.including(Inactive.class) : group;
  }

  /** A warning for each of these names that is no component; in a strict world, a refusal. */
  public List<String> checkNames(Collection<String> names) {
    List<String> warnings = warnAbout(names);
    if (strict && !warnings.isEmpty()) {
      throw WorldException.invalid(warnings.get(0));
    }
    return warnings;
  }

  /** A warning for each of the first few of these names that is no component. */
  public List<String> warnAbout(Collection<String> names) {
    return names.stream()
        .distinct()
        .filter(name -> world.getComponents().typeOf(name) == null)
        .limit(MAX_WARNINGS)
        .map(name -> unknownComponent(name, WorldException.Kind.INVALID).getMessage())
        .toList();
  }

  /** The components that are shown outside the world. */
  public Map<String, Type> components() {
    Map<String, Type> shown = new LinkedHashMap<>(world.getComponents().getTypes());
    shown.entrySet().removeIf(entry -> !Json.shows(entry.getKey(), entry.getValue()));
    return shown;
  }

  /** The refusal of a component's name, which names the nearest. */
  public WorldException unknownComponent(String name, WorldException.Kind kind) {
    return WorldException.unknown(kind, "component", name, components().keySet());
  }

  /** Forgets a component that nothing uses. */
  public void deleteComponent(String name) {
    if (world.getComponents().typeOf(name) != null) {
      String thing = "the component '" + name + "'";
      groups.checkUnused(thing, group -> group.names().stream().anyMatch(name::equalsIgnoreCase));
      prefabs
          .catalog()
          .checkUnused(
              thing,
              prefab ->
                  prefab
                      .flatten()
                      .flatMap(spec -> spec.components().map().keySet().stream())
                      .anyMatch(name::equalsIgnoreCase));
    }
    world.getComponents().delete(name);
  }

  /** Adds or replaces a group, and tells whether it is new. */
  public boolean defineGroup(String name, GroupSpec group) {
    checkNames(group.names());
    return groups.put(name, group);
  }

  /** Forgets a group. */
  public void deleteGroup(String name) {
    groups.remove(name);
  }
}
