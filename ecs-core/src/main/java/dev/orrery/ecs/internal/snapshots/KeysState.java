package dev.orrery.ecs.internal.snapshots;

import dev.orrery.ecs.internal.storage.Keys;
import dev.orrery.ecs.internal.storage.Storage;
import dev.orrery.ecs.internal.values.Names;
import java.util.Comparator;
import java.util.List;

/** The keys of the entities. */
public final class KeysState implements WorldState {
  private record Key(long id, String key) {}

  /** The section "keys". */
  private record SavedKeys(List<Key> keys) implements Saved {
    @Override
    public void writeTo(SnapshotOutput out) {
      out.section("keys");
      out.list(
          keys.stream().sorted(Comparator.comparingLong(Key::id)).toList(),
          key -> {
            out.word(key.id);
            out.text(key.key);
          });
    }
  }

  private final Storage storage;
  private final Keys keys;

  public KeysState(Storage storage) {
    this.storage = storage;
    this.keys = storage.keys;
  }

  static Saved read(SnapshotInput in) {
    in.section("keys");
    return new SavedKeys(in.list(() -> readKey(in)));
  }

  private static Key readKey(SnapshotInput in) {
    in.charge(SnapshotInput.OBJECT_BYTES);
    Key key = new Key(in.word(), in.text());
    Names.checkKey(key.key);
    return key;
  }

  @Override
  public Saved save() {
    return new SavedKeys(keys.all().stream().map(key -> new Key(keys.idOf(key), key)).toList());
  }

  @Override
  public void restore(WorldImage image, boolean sameModules) {
    Restoring.explain(() -> image.part(SavedKeys.class).keys.forEach(this::restore));
  }

  private void restore(Key key) {
    Restoring.require(storage.contains(key.id), "a key belongs to no entity");
    Restoring.require(
        keys.idOf(key.key) == 0 && keys.keyOf(key.id) == null, "keys and entities do not pair off");
    keys.put(key.id, key.key);
  }

  @Override
  public void addTo(Checksum checksum) {
    Digest subject = new Digest().add("key");
    for (String key : keys.all()) {
      checksum.include(checksum.about(subject).add(keys.idOf(key)).add(key));
    }
  }
}
