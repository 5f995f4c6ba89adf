package dev.orrery.ecs.internal.access;

import dev.orrery.ecs.internal.storage.FieldArrays;
import dev.orrery.ecs.internal.storage.Locations;
import org.jspecify.annotations.Nullable;

/**
 * Reads one field by location. Each {@code …At} method gives the array that holds the field, whose
 * index is the location's low 32 bits; null unless there is an entity there that has the field.
 */
public final class FieldReader {
  private final FieldArrays field;

  FieldReader(FieldArrays field) {
    this.field = field;
  }

  /** Whether there is an entity at this location that has the field. */
  public boolean contains(long location) {
    return field.contains(location);
  }

  /** Whether there is an entity at this location, and it has the field or lacks it as said. */
  public boolean isAs(long location, boolean present) {
    return location != Locations.NOWHERE && field.contains(location) == present;
  }

  public double @Nullable [] doublesAt(long location) {
    double[][] all = (double[][]) field.arrays;
    int table = Locations.table(location);
    return table >= 0 && table < all.length ? all[table] : null;
  }

  public long @Nullable [] longsAt(long location) {
    long[][] all = (long[][]) field.arrays;
    int table = Locations.table(location);
    return table >= 0 && table < all.length ? all[table] : null;
  }

  public boolean @Nullable [] booleansAt(long location) {
    boolean[][] all = (boolean[][]) field.arrays;
    int table = Locations.table(location);
    return table >= 0 && table < all.length ? all[table] : null;
  }

  /** Reads the numbers at these locations into the processor's cache. The result means nothing. */
  public long prefetch(long[] locations, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      long location = locations[i];
      Object array = field.contains(location) ? field.arrays[Locations.table(location)] : null;
      if (array instanceof double[] doubles) {
        sum += Double.doubleToRawLongBits(doubles[Locations.row(location)]);
      } else if (array instanceof long[] longs) {
        sum += longs[Locations.row(location)];
      }
    }
    return sum;
  }
}
