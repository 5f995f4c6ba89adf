package dev.orrery.ecs.internal.access;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.internal.collections.HolderLists;
import dev.orrery.ecs.internal.storage.FieldArrays;
import dev.orrery.ecs.internal.storage.Locations;
import dev.orrery.ecs.internal.writes.ReferenceIndex;
import java.util.Arrays;

/**
 * Finds the entities that refer to one by an indexed field, and have a given text in another field.
 */
public final class HolderSearch extends Search {
  private final Locations locations;
  private final ReferenceIndex index;
  private final FieldArrays texts;
  private final String text;

  HolderSearch(Locations locations, ReferenceIndex index, FieldArrays texts, String text) {
    this.locations = locations;
    this.index = index;
    this.texts = texts;
    this.text = text;
  }

  /** Finds those of this target in id order, in place of the last result. */
  public void of(long target) {
    HolderLists lists = index.holders;
    int head = lists.head(target);
    int all = lists.size(head);
    long[] found = room(all);
    boolean sorted = true;
    for (int i = 0, node = lists.next(head); i < all; i++, node = lists.next(node)) {
      found[i] = lists.holder(node);
      sorted &= i == 0 || found[i - 1] < found[i];
    }
    if (!sorted) {
      Arrays.sort(found, 0, all);
    }
    int count = 0;
    for (int i = 0; i < all; i++) {
      long location = locations.get(found[i]);
      if (text.equals(
          ((Object[]) requireNonNull(texts.arrays[Locations.table(location)]))
              [Locations.row(location)])) {
        found[count++] = location;
      }
    }
    list(count, true);
  }
}
