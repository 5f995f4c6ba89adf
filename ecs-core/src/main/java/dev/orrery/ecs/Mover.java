package dev.orrery.ecs;

import static org.objectweb.asm.Opcodes.RETURN;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Takes a row out of a table, perhaps into another, and fills the gap with the last row. There is a
 * generated subclass for each layout, which loads all cells before it stores any, so that their
 * cache misses overlap.
 */
abstract class Mover {
  /** After this many rows have gone one way, generating its code is likely to pay. */
  static final int ROWS_BEFORE_GENERATING = 1024;

  private static final int MAX_LEAVES = 48;
  private static final int MAX_LAYOUTS = 1024;

  private static final int FROM = 1;
  private static final int ROW = 2;
  private static final int LAST = 3;
  private static final int TO = 4;
  private static final int FREE = 5;

  /** For each array of the source: its element type, and its index in the target or -1. */
  private record Layout(List<Class<?>> elements, List<Integer> targets) {}

  private static final Map<Layout, Mover> KNOWN = new ConcurrentHashMap<>();

  abstract void move(Object[] from, int row, int last, Object @Nullable [] to, int free);

  /** The mover between these tables; null if their rows are too wide to gain by one. */
  static @Nullable Mover between(Table from, @Nullable Table to) {
    if (from.leaves.length > MAX_LEAVES) {
      return null;
    }
    List<Class<?>> elements = new ArrayList<>(List.of(long.class));
    List<Integer> targets = new ArrayList<>(List.of(to == null ? -1 : 0));
    for (Column column : from.columns) {
      Column twin = to == null ? null : to.column(column.definition);
      for (int leaf = 0; leaf < column.arrays.length; leaf++) {
        elements.add(column.type.leaves[leaf].width.element);
        targets.add(twin == null ? -1 : twin.offset + leaf);
      }
    }
    if (KNOWN.size() >= MAX_LAYOUTS) {
      KNOWN.clear();
    }
    return KNOWN.computeIfAbsent(new Layout(elements, targets), Mover::generate);
  }

  private static Mover generate(Layout layout) {
    String arrays = "[" + Assembler.OBJECT;
    Assembler assembler = new Assembler(Mover.class);
    Assembler.Body body = assembler.method("move", "(" + arrays + "II" + arrays + "I)V", FREE + 1);
    List<Runnable> stores = new ArrayList<>();
    for (int i = 0; i < layout.elements.size(); i++) {
      Class<?> element = layout.elements.get(i);
      int source = body.hoistArray(element, FROM, i);
      if (layout.targets.get(i) >= 0) {
        int target = body.hoistArray(element, TO, layout.targets.get(i));
        body.loadCell(element, source, ROW);
        int leaving = body.store(element);
        stores.add(() -> body.storeCell(element, target, FREE, leaving));
      }
      body.loadCell(element, source, LAST);
      int filling = body.store(element);
      stores.add(() -> body.storeCell(element, source, ROW, filling));
    }
    stores.forEach(Runnable::run);
    body.end(RETURN);
    return (Mover) assembler.instantiate();
  }
}
