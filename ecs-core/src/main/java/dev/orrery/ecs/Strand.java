package dev.orrery.ecs;

import dev.orrery.ecs.internal.Internal;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The arrays of one field in all tables, so that reading it at a location takes two loads. It is
 * kept only for fields that a {@link Store} or an {@link Accessor} has asked for.
 *
 * @hidden
 */
@Internal
public final class Strand {
  /** By table number. Its class is that of the field, such as {@code double[][]}. */
  @Nullable Object[] arrays;

  private final int leaf;
  private final Width width;

  private Strand(int leaf, Width width) {
    this.leaf = leaf;
    this.width = width;
    this.arrays = (Object[]) Array.newInstance(width.element.arrayType(), 0);
  }

  /** That of a leaf of the component's type as it is now. */
  static Strand of(Tables tables, Definition definition, int leaf) {
    Width width = definition.type.leaves[leaf].width;
    for (Strand known : definition.strands) {
      if (known.leaf == leaf && known.width == width) {
        return known;
      }
    }
    Strand strand = new Strand(leaf, width);
    for (Table table : tables.all) {
      Column column = table.column(definition);
      if (column != null) {
        strand.follow(column);
      }
    }
    definition.strands.add(strand);
    return strand;
  }

  /** Takes note of the column's arrays, or that its table is gone. */
  void follow(Column column) {
    int table = column.table.number;
    if (table >= arrays.length) {
      arrays = Arrays.copyOf(arrays, table + 1 + table / 2);
    }
    Type[] leaves = column.type.leaves;
    boolean there = column.table.listed && leaf < leaves.length && leaves[leaf].width == width;
    arrays[table] = there ? column.arrays[leaf] : null;
  }

  /** Whether there is an entity at this location that has the field. */
  boolean contains(long location) {
    int table = Locations.table(location);
    return table >= 0 && table < arrays.length && arrays[table] != null;
  }

  /** Reads the numbers at these locations into the processor's cache. The result means nothing. */
  public long touch(long[] locations, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      Object array = contains(locations[i]) ? arrays[Locations.table(locations[i])] : null;
      if (array instanceof double[] doubles) {
        sum += Double.doubleToRawLongBits(doubles[Locations.row(locations[i])]);
      } else if (array instanceof long[] longs) {
        sum += longs[Locations.row(locations[i])];
      }
    }
    return sum;
  }

  // Each gives the array that holds the field, whose index is the location's low 32 bits; null
  // unless there is an entity here that has the field.

  /** For a {@code double}. */
  public double @Nullable [] doublesAt(long location) {
    double[][] all = (double[][]) arrays;
    int table = Locations.table(location);
    return table >= 0 && table < all.length ? all[table] : null;
  }

  /** For a {@code long}. */
  public long @Nullable [] longsAt(long location) {
    long[][] all = (long[][]) arrays;
    int table = Locations.table(location);
    return table >= 0 && table < all.length ? all[table] : null;
  }

  /** For a {@code boolean}. */
  public boolean @Nullable [] booleansAt(long location) {
    boolean[][] all = (boolean[][]) arrays;
    int table = Locations.table(location);
    return table >= 0 && table < all.length ? all[table] : null;
  }
}
