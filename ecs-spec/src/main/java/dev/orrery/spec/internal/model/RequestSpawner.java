package dev.orrery.spec.internal.model;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Blueprint;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.hierarchy.Hierarchy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Spawns the entity specs of one request, or of one rule's spawn. It must run inside an atomic
 * write.
 *
 * <p>A plain spec, which has no prefab, copy, nested specs or forward references, is spawned with
 * its components in one step. Any other takes two steps. First its entities are <i>placed</i>: they
 * are spawned without the spec's components, so that ids follow the order of the document. Then
 * they are <i>filled</i>: the components are patched in from a queue.
 *
 * <p>A component may refer to a key that comes later in the request. Once the queue reaches such a
 * fill, it waits until all entities exist. A {@code copy} cannot wait, since it needs a complete
 * original. It applies all fills that are ready and holds back the others, and fails if the
 * original depends on a later key.
 */
final class RequestSpawner {
  private final World world;
  private final PrefabCatalog prefabs;
  private final boolean upsert;
  private final int maxEntities;
  private final MemoryGuard memory;
  private final Set<String> laterKeys = new HashSet<>();
  private final Queue<Fill> fills = new ArrayDeque<>();

  /** The fills that were not ready when a copy drained the queue, by entity. */
  private final Map<Entity, List<Fill>> held = new LinkedHashMap<>();

  private boolean waiting;
  private @Nullable Root root;

  /**
   * How the top-level entity of a rule's spawn is created.
   *
   * @param id an id that was reserved for it, or 0
   * @param original the entity to clone, or null
   */
  record Root(long id, @Nullable Entity original) {}

  /**
   * One source of an entity's components: its own spec, or a prefab that the spec is based on.
   *
   * @param labels the keys of the prefab instance; null outside of prefabs
   * @param user the spec in the request that uses the prefab; null outside of prefabs
   */
  private record Layer(
      EntitySpec spec,
      EvaluatedSpec.Copy copy,
      @Nullable PrefabKeys labels,
      @Nullable EntitySpec user) {
    /**
     * Runs the work, and reports any error at one key of the spec, or at the whole spec if the key
     * is empty. A prefab is not part of the request, so its errors are reported at the spec that
     * uses it.
     */
    <T extends @Nullable Object> T at(String key, Supplier<T> work) {
      if (user == null) {
        return (key.isEmpty() ? spec.node() : spec.node().get(key)).at(work);
      }
      try {
        return work.get();
      } catch (WorldException e) {
        boolean missing = e.getKind() == WorldException.Kind.NOT_FOUND;
        String message = "In the prefab '" + user.prefab() + "': " + e.getMessage();
        throw new WorldException(missing ? WorldException.Kind.INVALID : e.getKind(), message)
            .within(user.node().get("prefab").path());
      }
    }
  }

  /**
   * A pending patch of an entity's components, with the layer and the key at which an error is
   * reported.
   */
  private record Fill(
      Entity entity, Map<String, @Nullable Object> components, Layer layer, String key) {}

  /** The component that attaches a child or linked entity to the entity of its enclosing spec. */
  private record Tie(String component, Entity target) {}

  RequestSpawner(
      World world, PrefabCatalog prefabs, boolean upsert, int maxEntities, MemoryGuard memory) {
    this.memory = memory;
    this.world = world;
    this.prefabs = prefabs;
    this.upsert = upsert;
    this.maxEntities = maxEntities;
  }

  RequestSpawner startingFrom(@Nullable Root start) {
    root = start;
    return this;
  }

  /** Spawns the specs, and returns the top-level entities in order. */
  List<Entity> spawn(List<EvaluatedSpec> batches) {
    double total = world.getEntityCount();
    for (EvaluatedSpec batch : batches) {
      EntitySpec spec = batch.spec();
      spec.flatten().map(EntitySpec::key).filter(Objects::nonNull).forEach(laterKeys::add);
      // Whether an upsert spawns anything is not known yet, so place() checks the limit for it.
      total +=
          upsert && spec.key() != null ? 0 : Math.max(prefabs.size(spec), (double) batch.count());
      checkRoom(total, spec);
    }
    laterKeys.removeIf(key -> world.find(key) != null);
    List<Entity> roots = new ArrayList<>();
    for (EvaluatedSpec batch : batches) {
      boolean plain = isPlain(batch);
      if (plain) {
        laterKeys.remove(batch.spec().key());
      }
      if (plain && batch.copies() == null) {
        spawnEqual(batch, roots);
        continue;
      }
      for (long i = 0; i < batch.count(); i++) {
        roots.add(spawnCopy(batch, batch.copy(i), plain));
      }
    }
    held.values().forEach(passed -> passed.forEach(this::apply));
    fill(true);
    return roots;
  }

  private void checkRoom(double total, EntitySpec spec) {
    if (total > maxEntities) {
      throw new WorldException(
              WorldException.Kind.LIMIT,
              "Cannot spawn so many: a world may have %d entities, and this one has %d."
                  .formatted(maxEntities, world.getEntityCount()))
          .within((spec.count() == 1 ? spec.node() : spec.node().get("count")).path());
    }
  }

  private boolean isPlain(EvaluatedSpec batch) {
    EntitySpec spec = batch.spec();
    boolean layered = batch.copies() != null && !spec.components().map().isEmpty();
    boolean alone = spec.prefab() == null && spec.copy() == null && spec.flatten().count() == 1;
    boolean known = spec.key() != null && world.find(spec.key()) != null;
    return root == null
        && alone
        && !known
        && !layered
        && (batch.count() == 0 || !waiting)
        && !namesLaterKey(spec.components().map(), null);
  }

  private void spawnEqual(EvaluatedSpec batch, List<Entity> roots) {
    EntitySpec spec = batch.spec();
    Blueprint blueprint = blueprint(spec, spec.components().sortedMap());
    long left = batch.count();
    do {
      int count = (int) Math.min(left, MemoryGuard.SPAWNS_PER_BATCH);
      roots.addAll(spec.components().at(() -> blueprint.spawn(count)));
      memory.afterSpawns();
      left -= count;
    } while (left > 0);
  }

  private Entity spawnCopy(EvaluatedSpec batch, EvaluatedSpec.Copy copy, boolean plain) {
    Supplier<Entity> general =
        () -> plain ? spawnPlain(batch.spec(), copy) : spawnLayered(batch.spec(), copy);
    // The bulk spawner copies earlier entities, which are incomplete while fills are pending.
    Entity entity =
        batch.bulkSpawner() == null || root != null || waiting || !held.isEmpty()
            ? general.get()
            : batch.bulkSpawner().spawn(copy.allValues(), general);
    memory.afterSpawns();
    return entity;
  }

  private Entity spawnPlain(EntitySpec spec, EvaluatedSpec.Copy copy) {
    return spec.node().get("set").at(blueprint(spec, copy.set())::spawn);
  }

  private Entity spawnLayered(EntitySpec spec, EvaluatedSpec.Copy copy) {
    Entity entity = place(new Layer(spec, copy, null, null), null);
    fill(false);
    return entity;
  }

  private Blueprint blueprint(EntitySpec spec, Map<String, @Nullable Object> components) {
    Blueprint blueprint = spec.node().get("key").at(() -> world.blueprint().key(spec.key()));
    components.forEach(blueprint::set);
    return blueprint;
  }

  /** Spawns one copy of a spec and its nested specs without their components, and queues those. */
  private Entity place(Layer top, @Nullable Tie tie) {
    String key = top.labels == null ? top.spec.key() : null;
    Entity known = upsert && key != null ? world.find(key) : null;
    if (upsert && key != null && known == null) {
      checkRoom(world.getEntityCount() + prefabs.sizeWithoutKeyed(top.spec), top.spec);
    }
    List<Layer> layers = known != null ? List.of(top) : layers(top);
    Entity entity =
        known != null
            ? known
            : root != null && tie == null
                ? start(root, layers.get(0), key)
                : start(layers.get(0), top, key);
    laterKeys.remove(key);
    memory.afterSpawns();
    for (Layer layer : layers) {
      if (layer.labels != null && layer.spec.key() != null) {
        layer.labels.put(layer.spec.key(), entity);
      }
      queue(new Fill(entity, layer.spec.components().sortedMap(), layer, "components"));
      queue(new Fill(entity, layer.copy.set(), layer, "set"));
    }
    if (tie != null && known == null) {
      queue(new Fill(entity, Collections.singletonMap(tie.component, tie.target), top, ""));
    }
    for (Layer layer : layers) {
      placeMembers(layer, layer.copy.children(), new Tie(Hierarchy.PARENT, entity), known != null);
    }
    for (Layer layer : layers) {
      placeMembers(layer, layer.copy.linked(), new Tie(Hierarchy.LINKED_TO, entity), known != null);
    }
    return entity;
  }

  private void placeMembers(Layer holder, List<EvaluatedSpec> members, Tie tie, boolean keyedOnly) {
    for (EvaluatedSpec member : members) {
      // Members without a key came with the first spawn, so an upsert would duplicate them.
      long count = keyedOnly && member.spec().key() == null ? 0 : member.count();
      for (long i = 0; i < count; i++) {
        boolean ownLabels = holder.labels != null && count > 1;
        place(
            new Layer(
                member.spec(),
                member.copy(i),
                ownLabels ? new PrefabKeys(holder.labels) : holder.labels,
                holder.user),
            tie);
      }
    }
  }

  /**
   * Returns the chain of prefabs that a spec is based on, innermost first, followed by the spec.
   */
  private List<Layer> layers(Layer top) {
    Deque<Layer> layers = new ArrayDeque<>(List.of(top));
    PrefabKeys labels = top.spec.prefab() == null ? null : new PrefabKeys(null);
    for (EntitySpec spec = top.spec; spec.prefab() != null; ) {
      spec = prefabs.base(spec);
      EvaluatedSpec.Copy copy = layers.getFirst().copy.base();
      layers.addFirst(
          new Layer(
              spec,
              copy != null ? copy : EvaluatedSpec.Copy.plain(spec),
              labels,
              top.user == null ? top.spec : top.user));
    }
    return List.copyOf(layers);
  }

  private Entity start(Root from, Layer first, @Nullable String key) {
    if (from.id == 0) {
      return world.blueprint().key(key).copy(requireNonNull(from.original));
    }
    Object copy = first.spec.copy();
    Entity original =
        copy == null
            ? from.original
            : first.at("copy", () -> Simulation.find(world, copy.toString()));
    world.access().spawnReserved(from.id, key, original == null ? 0 : original.id());
    return new Entity(from.id);
  }

  private Entity start(Layer first, Layer top, @Nullable String key) {
    Blueprint blueprint = top.at("key", () -> world.blueprint().key(key));
    Object copy = first.spec.copy();
    if (copy == null || (key != null && world.find(key) != null)) {
      return top.at(key == null ? "" : "key", blueprint::spawn);
    }
    Entity original = first.at("copy", () -> Simulation.find(world, copy.toString()));
    fillReady();
    return first.at(
        "copy",
        () -> {
          if (!held.isEmpty()) {
            world.family(original).forEach(member -> release(member, copy));
          }
          return blueprint.copy(original);
        });
  }

  private void queue(Fill fill) {
    if (!fill.components.isEmpty()) {
      fills.add(fill);
    }
  }

  private void fill(boolean forced) {
    while (!fills.isEmpty()) {
      waiting = !forced && (waiting || !held.isEmpty() || waits(fills.element()));
      if (waiting) {
        return;
      }
      apply(fills.remove());
    }
  }

  /** Applies every queued fill that is ready, and moves the others to {@code held}. */
  private void fillReady() {
    for (Fill fill = fills.poll(); fill != null; fill = fills.poll()) {
      if (!fill.key.isEmpty() && (held.containsKey(fill.entity) || waits(fill))) {
        held.computeIfAbsent(fill.entity, entity -> new ArrayList<>()).add(fill);
      } else {
        apply(fill);
      }
    }
  }

  private void release(Entity member, Object original) {
    for (Fill fill : Objects.requireNonNullElse(held.remove(member), List.<Fill>of())) {
      if (waits(fill)) {
        throw WorldException.invalid(
            "Cannot copy '%s' yet: it refers to a key that comes later. Move the copy after that."
                .formatted(original));
      }
      apply(fill);
    }
  }

  private void apply(Fill fill) {
    PrefabKeys labels = fill.layer.labels;
    Map<String, @Nullable Object> components =
        labels == null
            ? fill.components
            : PrefabKeys.substitute(fill.components, world.getComponents(), labels::find);
    fill.layer.at(
        fill.key,
        () -> {
          world.patch(fill.entity, components);
          return fill;
        });
  }

  private boolean waits(Fill fill) {
    return namesLaterKey(fill.components, fill.layer.labels);
  }

  /**
   * Whether an entity field holds a key that is still to be spawned. Strings in other fields do not
   * count.
   */
  private boolean namesLaterKey(
      Map<String, @Nullable Object> components, @Nullable PrefabKeys labels) {
    return !laterKeys.isEmpty()
        && PrefabKeys.references(components, world.getComponents()).stream()
            .anyMatch(
                key -> laterKeys.contains(key) && (labels == null || labels.find(key) == null));
  }
}
