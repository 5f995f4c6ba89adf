package dev.orrery.ecs.internal.storage;

import static org.objectweb.asm.Opcodes.RETURN;

import dev.orrery.ecs.internal.values.Assembler;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Takes a row out of a table, perhaps into another, and fills the gap with the last row. There is a
 * generated subclass for each layout, which loads all cells before it stores any, so that their
 * cache misses overlap.
 */
abstract class RowMover {

  private static final int MAX_LEAVES = 48;
  private static final int MAX_LAYOUTS = 1024;

  private static final int FROM = 1;
  private static final int ROW = 2;
  private static final int LAST = 3;
  private static final int TO = 4;
  private static final int FREE = 5;

  /** For each array of the source: its element type, and its index in the target or -1. */
  private record Layout(List<Class<?>> elements, List<Integer> targets) {}

  private static final Map<Layout, RowMover> KNOWN = new ConcurrentHashMap<>();

  abstract void move(Object[] from, int row, int last, Object @Nullable [] to, int free);

  /** The mover for these arrays of a source table; null if rows are too wide to gain by one. */
  static @Nullable RowMover of(Object[] leaves, int[] targets) {
    if (leaves.length > MAX_LEAVES) {
      return null;
    }
    List<Class<?>> elements =
        Arrays.stream(leaves).<Class<?>>map(array -> array.getClass().componentType()).toList();
    if (KNOWN.size() >= MAX_LAYOUTS) {
      KNOWN.clear();
    }
    return KNOWN.computeIfAbsent(
        new Layout(elements, Arrays.stream(targets).boxed().toList()), RowMover::generate);
  }

  private static RowMover generate(Layout layout) {
    String arrays = "[" + Assembler.OBJECT;
    Assembler assembler = new Assembler(MethodHandles.lookup());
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
    return (RowMover) assembler.instantiate();
  }
}
