package dev.orrery.ecs.internal.snapshots;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Reference;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.collections.LongList;
import dev.orrery.ecs.internal.collections.LongMap;
import dev.orrery.ecs.internal.storage.Definition;
import dev.orrery.ecs.internal.storage.Filter;
import dev.orrery.ecs.internal.storage.Matches;
import dev.orrery.ecs.internal.storage.Schema;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.values.Bindings;
import dev.orrery.ecs.internal.values.Names;
import dev.orrery.ecs.internal.values.Place;
import dev.orrery.ecs.internal.writes.Hooks;
import dev.orrery.ecs.internal.writes.ModuleHooks;
import dev.orrery.ecs.internal.writes.ReferenceIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The indexes of modules. They are built again from the tables, so all that is saved is the order
 * of holders, where a reference keeps one.
 */
public final class IndexesState implements WorldState {
  /** The holders of one reference: those of one target after those of another. */
  @SuppressWarnings("ArrayRecordComponent") // Images are never compared.
  private record Order(String component, String field, long[] holders) {}

  /** The section "orders". */
  private record SavedOrders(List<Order> orders) implements Saved {
    @Override
    public void writeTo(SnapshotOutput out) {
      out.section("orders");
      out.list(
          orders,
          order -> {
            out.text(order.component);
            out.text(order.field);
            out.ids(order.holders);
          });
    }
  }

  private final Storage storage;
  private final Schema schema;
  private final ModuleHooks hooks;

  public IndexesState(Storage storage, Schema schema, ModuleHooks hooks) {
    this.storage = storage;
    this.schema = schema;
    this.hooks = hooks;
  }

  static Saved read(SnapshotInput in) {
    in.section("orders");
    return new SavedOrders(
        in.list(() -> new Order(in.text(), in.text(), in.ids(SnapshotInput.OBJECT_BYTES))));
  }

  private Stream<ReferenceIndex> ordered() {
    return hooks.references.stream()
        .filter(reference -> reference.has(Reference.Option.KEEPS_ORDER));
  }

  @Override
  public Saved save() {
    return new SavedOrders(ordered().map(IndexesState::copy).toList());
  }

  private static Order copy(ReferenceIndex reference) {
    LongList holders = new LongList();
    for (long target : reference.targets()) {
      for (long holder : reference.holderIds(target)) {
        holders.add(holder);
      }
    }
    return new Order(reference.definition.folded, Names.fold(reference.field), holders.toArray());
  }

  @Override
  public void restore(WorldImage image, boolean sameModules) {
    List<Order> orders = new ArrayList<>(image.part(SavedOrders.class).orders);
    Restoring.explain(
        () -> {
          hooks.references.forEach(reference -> index(reference, takeOrder(reference, orders)));
          schema.definitions().forEach(this::indexUnique);
        });
  }

  private long[] takeOrder(ReferenceIndex reference, List<Order> orders) {
    for (int i = 0; reference.has(Reference.Option.KEEPS_ORDER) && i < orders.size(); i++) {
      Order order = orders.get(i);
      String path = order.field.isEmpty() ? order.component : order.component + "." + order.field;
      String now =
          reference.field.isEmpty()
              ? reference.definition.name
              : reference.definition.name + "." + reference.field;
      if (String.join(".", schema.changes.currentPath(List.of(path.split("\\."))))
          .equalsIgnoreCase(now)) {
        return orders.remove(i).holders;
      }
    }
    return LongList.EMPTY;
  }

  /** Holders that the order leaves out, as when the module kept none before, follow in id order. */
  private void index(ReferenceIndex reference, long[] order) {
    LongMap placed = new LongMap();
    for (long holder : order) {
      Restoring.require(
          reference.targetOf(holder) != 0 && !placed.contains(holder),
          "an order of holders is not that of their references");
      placed.put(holder, 0);
      link(reference, holder);
    }
    for (long holder : holdersOf(reference.definition)) {
      if (!placed.contains(holder)) {
        link(reference, holder);
      }
    }
  }

  private void link(ReferenceIndex reference, long holder) {
    long target = reference.targetOf(holder);
    if (reference.has(Reference.Option.DIES_WITH_TARGET) && !storage.contains(target)) {
      throw WorldException.conflict(
          "The %s of entity %d must refer to a living entity. Use another snapshot."
              .formatted(reference.definition.name, holder));
    }
    reference.retarget(holder, 0, target);
  }

  private void indexUnique(Definition definition) {
    Hooks attached = hooks.find(definition);
    if (attached == null || attached.unique == null) {
      return;
    }
    Place place = Place.of(definition.name);
    for (long id : holdersOf(definition)) {
      Object[] arrays = requireNonNull(storage.column(id, definition)).arrays;
      int row = storage.rowOf(id);
      Schema.checkReadable(attached.binding, arrays, row, place);
      Object value = Bindings.present(definition.name, attached.binding.codec().read(arrays, row));
      attached.unique.check(id, value);
      attached.unique.replace(id, null, value);
    }
  }

  private long[] holdersOf(Definition definition) {
    return new Matches(storage, Filter.ALL.andWith(List.of(definition.name)).andIncludingHidden())
        .ids();
  }

  @Override
  public void addTo(Checksum checksum) {
    ordered()
        .filter(reference -> !reference.definition.type.isOpaque())
        .forEach(reference -> add(checksum, reference));
  }

  private static void add(Checksum checksum, ReferenceIndex reference) {
    Digest subject = new Digest().add("order").add(reference.definition.folded).add(reference.leaf);
    for (long target : reference.targets()) {
      Digest fact = checksum.about(subject);
      for (long holder : reference.holderIds(target)) {
        fact.add(holder);
      }
      checksum.include(fact);
    }
  }
}
