package dev.orrery.ecs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Despawns and copies entities together with those that references tie to them. */
final class Families {
  final List<Reference> references = new ArrayList<>();
  final List<Consumer<Entity>> despawnHooks = new ArrayList<>();

  private final Engine engine;
  private final Storage storage;
  private final Commands commands;

  /** The entities of the despawn under way, which its hooks may add to. */
  private @Nullable IdMap dying;

  private final LongList dyingInOrder = new LongList();

  Families(Engine engine, Storage storage, Commands commands) {
    this.engine = engine;
    this.storage = storage;
    this.commands = commands;
  }

  boolean despawn(long id) {
    if (commands.isDeferring()) {
      return commands.addDespawn(id, () -> despawn(id));
    }
    long location = storage.locations.get(id);
    if (location == Locations.NOWHERE) {
      return false;
    }

    if (dying != null) {
      return condemn(dying, id);
    }
    if (despawnHooks.isEmpty() && !hasDependants(id)) {
      delete(id, location);
    } else if (despawnHooks.isEmpty()) {
      despawnFamily(id);
    } else {
      engine.allOrNothing(() -> despawnFamily(id));
    }
    return true;
  }

  /** Despawns all matches, as if one by one in id order. */
  void despawnAll(Query<?> query) {
    boolean independent =
        !commands.isDeferring()
            && dying == null
            && despawnHooks.isEmpty()
            && references.stream().noneMatch(Reference::bindsAnyFate);
    if (independent) {
      // A table ends up empty whichever way it goes, so observers make no difference to the world.
      for (Table table : query.selection.tables()) {
        if (table.size > 0 && !table.hooked && storage.isUnobserved(table)) {
          storage.clear(table);
        }
      }
    }
    for (Entity entity : query.toList()) {
      despawn(entity.id());
    }
  }

  private boolean hasDependants(long id) {
    for (int i = 0; i < references.size(); i++) {
      if (references.get(i).bindsAnyFate() && references.get(i).hasHolders(id)) {
        return true;
      }
    }
    return false;
  }

  private void despawnFamily(long root) {
    IdMap family = new IdMap();
    dying = family;
    try {
      condemn(family, root);
      gatherAndTell(family);
      deleteFromLastRow(dyingInOrder.toArray());
    } finally {
      dying = null;
      dyingInOrder.clear();
    }
  }

  /** Condemns all that dies with the condemned, and tells the hooks of each once. */
  private void gatherAndTell(IdMap family) {
    long allowed = Worklist.stepsAllowed(storage.locations);
    int searched = 0;
    for (int told = 0; told < dyingInOrder.size(); told++) {
      for (; searched < dyingInOrder.size(); searched++) {
        condemnHolders(family, dyingInOrder.get(searched));
      }
      if (told == allowed) {
        throw new WorldException(
            WorldException.Kind.LIMIT,
            "The onDespawn hooks of modules keep spawning what dies in turn. Let them stop.");
      }
      Entity entity = new Entity(dyingInOrder.get(told));
      despawnHooks.forEach(hook -> hook.accept(entity));
    }
  }

  /** A hook may tie a new holder to a member whose holders were already condemned. */
  void tied(long holder, long target) {
    if (dying != null && dying.get(target) != 0) {
      condemn(dying, holder);
    }
  }

  private boolean condemn(IdMap family, long id) {
    boolean added = family.put(id, 1) == 0;
    if (added) {
      dyingInOrder.add(id);
      storage.undo.push(this::pardonLast);
    }
    return added;
  }

  /** Matters only to an atomic write that fails inside a hook, while the despawn goes on. */
  private void pardonLast() {
    if (dying != null) {
      dying.remove(dyingInOrder.removeLast());
    }
  }

  private void condemnHolders(IdMap family, long target) {
    for (Reference reference : references) {
      if (reference.has(Reference.Option.DIES_WITH_TARGET)) {
        for (long holder : reference.holderIds(target)) {
          condemn(family, holder);
        }
      }
    }
  }

  /**
   * Only survivors are then swapped into the gaps, and the rows still to go stay where they are.
   */
  private void deleteFromLastRow(long[] ids) {
    long[] locations = new long[ids.length];
    Arrays.setAll(locations, i -> storage.locations.get(ids[i]));
    Arrays.sort(locations);
    for (int i = locations.length - 1; i >= 0; i--) {
      delete(storage.idAt(locations[i]), locations[i]);
    }
  }

  private void delete(long id, long location) {
    if (storage.tables.at(location).hooked) {
      unindex(id, location);
    }
    storage.delete(id, location);
  }

  private void unindex(long id, long location) {
    for (Column column : storage.tables.at(location).columns) {

      Hooks hooks = column.definition.hooks;
      if (hooks != null) {
        hooks.unindex(id, column, Locations.row(location));
      }
    }
  }

  /** What a copy of the root takes with it: in pre-order, and last what needs several targets. */
  long[] closure(long root) {
    LongList members = new LongList();
    IdMap seen = new IdMap();
    LongList stack = new LongList();
    stack.add(root);
    for (int joined = 0; stack.size() > 0; ) {
      while (stack.size() > 0) {
        long id = stack.removeLast();
        if (seen.put(id, 1) == 0) {
          members.add(id);
          pushFollowers(id, stack);
        }
      }
      LongList complete = new LongList();
      for (; joined < members.size(); joined++) {
        addCompleteHolders(members.get(joined), seen, complete);
      }
      complete.keepLeast(complete.size());
      while (complete.size() > 0) {
        stack.add(complete.removeLast());
      }
    }
    return members.toArray();
  }

  private void pushFollowers(long target, LongList stack) {
    for (int r = references.size() - 1; r >= 0; r--) {
      if (references.get(r).has(Reference.Option.COPIED_WITH_TARGET)) {
        long[] holders = references.get(r).holderIds(target);
        for (int i = holders.length - 1; i >= 0; i--) {
          stack.add(holders[i]);
        }
      }
    }
  }

  private void addCompleteHolders(long target, IdMap members, LongList complete) {
    Reference.Option all = Reference.Option.COPIED_WITH_ALL_TARGETS;
    for (Reference reference : references) {
      for (long holder : reference.has(all) ? reference.holderIds(target) : EntityList.NO_IDS) {
        if (reference.brings(holder, id -> members.get(id) != 0)) {
          complete.add(holder);
        }
      }
    }
  }

  /** Copies a family, with other values for its root, and returns the id of the new root. */
  long copy(long root, @Nullable String key, List<Write> overrides) {
    if (commands.isDeferring()) {
      engine.writer.checkRoom(1);
      engine.schema.commit(overrides);
      long id = storage.takeIds(1);
      commands.addSpawn(id, 1, () -> engine.atomically(() -> copyNow(root, id, key, overrides)));
      return id;
    }
    return engine.atomically(() -> copyNow(root, storage.takeIds(1), key, overrides));
  }

  private long copyNow(long root, long newRoot, @Nullable String key, List<Write> overrides) {
    if (!storage.contains(root)) {
      throw engine.dead("copy", root);
    }
    long[] members = closure(root);
    engine.writer.checkRoom(members.length);
    long second = storage.takeIds(members.length - 1);
    IdMap copies = new IdMap();
    for (int i = 0; i < members.length; i++) {
      copies.put(members[i], i == 0 ? newRoot : second + i - 1);
    }
    // All are read before any hook runs, as that may change or despawn them.
    LongUnaryOperator remap = id -> copies.get(id) != 0 ? copies.get(id) : id;
    Originals originals = new Originals(storage, members);

    // All exist before any is filled, so that a reference may point at a later member.
    engine.writer.place(newRoot, 1, key, List.of());
    engine.writer.place(second, members.length - 1, null, List.of());
    for (int i = 0; i < members.length; i++) {
      List<Write> values = originals.writesOf(i, remap);
      if (i == 0) {
        values.removeIf(w -> overrides.stream().anyMatch(o -> o.definition == w.definition));
        values.addAll(overrides);
      }
      engine.writer.fill(copies.get(members[i]), values);
    }
    for (Reference reference : references) {
      if (reference.has(Reference.Option.KEEPS_ORDER) && !reference.definition.readOnly) {
        restoreOrder(reference, members, copies);
      }
    }
    return newRoot;
  }

  /** A holder that was reached by another reference first came before its turn. */
  private static void restoreOrder(Reference reference, long[] members, IdMap copies) {
    for (long member : members) {
      long[] wanted =
          Arrays.stream(reference.holderIds(member))
              .map(copies::get)
              .filter(copy -> copy != 0)
              .toArray();
      if (!Arrays.equals(wanted, reference.holderIds(copies.get(member)))) {
        for (long holder : wanted) {
          reference.moveNow(holder, -1);
        }
      }
    }
  }
}
