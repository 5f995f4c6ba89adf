package dev.orrery.ecs.internal.writes;

import dev.orrery.ecs.Reference;
import dev.orrery.ecs.internal.collections.IdMap;
import dev.orrery.ecs.internal.collections.LongList;
import dev.orrery.ecs.internal.storage.ComponentValue;
import dev.orrery.ecs.internal.storage.Storage;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds and copies the entities that references tie to one entity. */
public final class Families {
  private final Storage storage;
  private final List<ReferenceIndex> references;
  private final Entities entities;

  private final Spawner spawner;

  public Families(Storage storage, ModuleHooks hooks, Entities entities, Spawner spawner) {
    this.storage = storage;
    this.references = hooks.references;
    this.entities = entities;

    this.spawner = spawner;
  }

  /** What a copy of the root takes with it: in pre-order, and last what needs several targets. */
  public long[] closure(long root) {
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
    for (ReferenceIndex reference : references) {
      for (long holder : reference.has(all) ? reference.holderIds(target) : LongList.EMPTY) {
        if (reference.brings(holder, id -> members.get(id) != 0)) {
          complete.add(holder);
        }
      }
    }
  }

  /** Copies a family, with other values for its root, and returns the id of the new root. */
  public long copy(long root, @Nullable String key, List<ComponentValue> overrides) {
    entities.checkNotForeign("copy", root);
    return spawner.spawnInSteps(overrides, newRoot -> copyNow(root, newRoot, key, overrides));
  }

  /** The same now, inside an atomic write, for a root whose id is taken. */
  public void copyNow(
      long root, long newRoot, @Nullable String key, List<ComponentValue> overrides) {
    if (!storage.contains(root)) {
      throw entities.dead("copy", root);
    }
    long[] members = closure(root);
    spawner.checkRoom(members.length);
    long second = storage.takeIds(members.length - 1);
    IdMap copies = new IdMap();
    for (int i = 0; i < members.length; i++) {
      copies.put(members[i], i == 0 ? newRoot : second + i - 1);
    }
    // All are read before any hook runs, as that may change or despawn them.
    LongUnaryOperator remap = id -> copies.get(id) != 0 ? copies.get(id) : id;
    Originals originals = new Originals(storage, members);

    // All exist before any is filled, so that a reference may point at a later member.
    spawner.placeEmpty(newRoot, 1, key);
    spawner.placeEmpty(second, members.length - 1, null);
    for (int i = 0; i < members.length; i++) {
      List<ComponentValue> values = originals.valuesOf(i, remap);
      if (i == 0) {
        values.removeIf(own -> overrides.stream().anyMatch(o -> o.definition == own.definition));
        values.addAll(overrides);
      }
      spawner.fill(copies.get(members[i]), values);
    }
    for (ReferenceIndex reference : references) {
      if (reference.has(Reference.Option.KEEPS_ORDER) && !reference.definition.readOnly) {
        restoreOrder(reference, members, copies);
      }
    }
  }

  /** A holder that was reached by another reference first came before its turn. */
  private static void restoreOrder(ReferenceIndex reference, long[] members, IdMap copies) {
    for (long member : members) {
      long[] wanted =
          Arrays.stream(reference.holderIds(member))
              .map(copies::get)
              .filter(copy -> copy != 0)
              .toArray();
      if (!Arrays.equals(wanted, reference.holderIds(copies.get(member)))) {
        for (long holder : wanted) {
          reference.move(holder, -1);
        }
      }
    }
  }
}
