package dev.orrery.graph;

import dev.orrery.ecs.Declaration;
import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Query;
import dev.orrery.ecs.Query1;
import dev.orrery.ecs.Reference;
import dev.orrery.ecs.Store;
import dev.orrery.ecs.Unique;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The relation entities of one world and their indexes, for all the graphs that keep them there.
 *
 * @param <T> the component that they hold
 */
final class Relations<T> {
  final World world;
  final Reference byStart;
  final Reference byEnd;
  private final Store<T> store;
  private final Unique<T> pairs;
  private final Query1<T> all;
  private final Function<Relation, T> encode;
  private final Function<T, Relation> decode;

  Relations(
      World world,
      Declaration<T> declaration,
      Function<Relation, T> encode,
      Function<T, Relation> decode,
      Reference.Option... ties) {
    this.world = world;
    this.encode = encode;
    this.decode = decode;
    store = declaration.fixedAtSpawn().getStore();
    pairs = declaration.unique();
    byStart = declaration.reference("start", ties);
    byEnd = declaration.reference("end", ties);
    all = world.query(store).includingHidden();
  }

  @Nullable Entity find(Relation relation) {
    return pairs.find(encode.apply(relation));
  }

  Entity spawn(Relation relation, Object[] components) {
    Object[] more = Arrays.copyOf(components, components.length + 1, Object[].class);
    more[components.length] = encode.apply(relation);
    return world.spawn(more);
  }

  /** What the entity relates, or will once its spawn applies; null if it is no relation. */
  @Nullable Relation read(Entity entity) {
    T value = world.contains(entity) ? store.getOrNull(entity) : pairs.awaitedBy(entity);
    return value == null ? null : decode.apply(value);
  }

  /** Despawns the relations that start or end at a node. */
  void despawnAllOf(Entity node) {
    byStart.holders(node).forEach(world::despawn);
    byEnd.holders(node).forEach(world::despawn);
  }

  void each(Consumer<Relation> action) {
    all.each(value -> action.accept(decode.apply(value)));
  }

  Query<?> all() {
    return all;
  }

  /** The query, narrowed to relations. */
  Query<?> among(Query<?> query) {
    if (!world.owns(query)) {
      throw WorldException.invalid(
          "Cannot choose relations by a query of another world. Query graph.getRelationWorld().");
    }
    return query.with(store.getName());
  }
}
