package dev.orrery.spec.internal.model;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Layer;
import dev.orrery.ecs.Layers;
import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.access.LayerAccess;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.TypeSpec;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.GridText;
import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.expression.runtime.Lattice;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.expression.typing.Scope;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Declares, fills and reads a world's layers in the forms that specs and requests use. A layer
 * holds one value for each cell of the space.
 */
public final class LayerSpecs {
  private static final List<String> HIDDEN =
      List.of("here", "res", "old", "args", "index", "tick", "time", "dt", "pi");

  private final Context context;
  private final Lattice lattice;
  private final Layers layers;
  private final MemoryGuard memory;

  LayerSpecs(Context context, MemoryGuard memory) {
    this.context = context;
    this.lattice = context.lattice;
    this.layers = context.world().getLayers();
    this.memory = memory;
  }

  /** Returns the type of each layer, by name. */
  public Map<String, Object> describe() {
    Map<String, Object> types = new LinkedHashMap<>();
    layers.getNames().forEach(name -> types.put(name, layers.get(name).getType().toString()));
    return types;
  }

  /** The rows of a layer, y = 0 first. */
  public List<List<Object>> rows(String name) {
    Layer layer = layers.get(name);
    memory.beforeHolding((long) Long.BYTES * layer.getWidth() * layer.getHeight());
    return context.world().access().layer(name).rows();
  }

  /**
   * Returns a layer as one byte for each cell, which is far smaller than its rows. See {@link
   * LayerShades}.
   */
  public Map<String, @Nullable Object> shades(String name) {
    Layer layer = layers.get(name);
    memory.beforeHolding(4L * layer.getWidth() * layer.getHeight());
    return LayerShades.of(layer);
  }

  /**
   * Declares and fills a layer, and returns whether it is new. The node holds a type, a list of
   * rows, {@code {type, set}} or {@code {type, values}}.
   */
  public boolean put(String name, Node node) {
    boolean added = !layers.contains(name);
    declare(name, node);
    fill(name, node);
    return added;
  }

  void declare(String name, Node node) {
    node.perform(() -> lattice.checkHasCells("A layer"));
    if (HIDDEN.contains(node.at(() -> Scope.checkName(name)))) {
      throw node.refuse(
          "Cannot name a layer '" + name + "': expressions know that name. Use another.");
    }
    Type type = typeIn(node, layers.contains(name) ? layers.get(name).getType() : Type.FLOAT);
    if (!layers.contains(name)) {
      memory.beforeHolding((long) Long.BYTES * lattice.size());
    }
    node.at(() -> layers.declare(name, type, lattice.width, lattice.height));
  }

  /** Returns the type that a layer's spec declares, or the fallback if it declares none. */
  static Type typeIn(Node node, Type otherwise) {
    Node given =
        node.value() instanceof Map
            ? node.allowing("a layer", List.of("type", "set", "values", "text", "file")).get("type")
            : node.value() instanceof List ? node.withValue(null) : node;
    return given.isPresent() ? TypeSpec.parse(given) : otherwise;
  }

  void fill(String name, Node node) {
    Node set = node.value() instanceof Map ? node.get("set") : node.withValue(null);
    Node values =
        node.value() instanceof Map
            ? valuesIn(node)
            : node.value() instanceof List ? node : node.withValue(null);
    if (set.isPresent() && values.isPresent()) {
      throw set.refuse("A layer has set or values. Leave one out.");
    }
    if (set.isPresent() || values.isPresent()) {
      LayerAccess layer = context.world().access().layer(name);
      Object array = layer.spare();
      if (set.isPresent()) {
        evaluate(name, set, array);
      } else {
        copy(name, values, array);
      }
      layer.replace(array);
    }
  }

  private static Node valuesIn(Node layer) {
    Node text = layer.get("text");
    if (layer.get("file").isPresent()) {
      throw SpecFiles.notRead(layer.get("file"));
    }
    if (!text.isPresent()) {
      return layer.get("values");
    }
    String lines = text.oneOrMany().stream().map(Node::text).collect(Collectors.joining("\n"));
    Object rows =
        text.at(
            () ->
                GridText.read(
                    lines.getBytes(StandardCharsets.UTF_8), null, DocumentLimits.DEFAULT));
    if (rows == null || layer.get("values").isPresent()) {
      throw text.refuse("Expected rows of numbers with no header, and no values beside them.");
    }
    return text.withValue(rows);
  }

  private void evaluate(String name, Node set, Object array) {
    Type type = layers.get(name).getType();
    Formula formula =
        Formula.ofCell(context, scope -> scope.of(Sort.of(type), Expression.parse(set)))
            .begin(context.occasions().inWrite("layer " + name));
    context.work().visit(lattice.size());
    for (int cell = 0; cell < lattice.size(); cell++) {
      Object value = formula.valueAt(cell);
      if (value == null) {
        throw set.refuse(
            "It came out null for the cell %d, %d. Use coalesce."
                .formatted(cell % lattice.width, cell / lattice.width));
      }
      store(array, cell, value);
    }
  }

  private void copy(String name, Node values, Object array) {
    Type type = layers.get(name).getType();
    List<Node> rows = values.elements();
    if (rows.size() != lattice.height) {
      throw values.refuse(
          "Expected %d rows, one for each y of the space, but got %d."
              .formatted(lattice.height, rows.size()));
    }
    for (int y = 0; y < rows.size(); y++) {
      List<Node> row = rows.get(y).elements();
      if (row.size() != lattice.width) {
        throw rows.get(y)
            .refuse(
                "Expected %d values in the row y = %d, one for each x of the space, but got %d."
                    .formatted(lattice.width, y, row.size()));
      }
      for (int x = 0; x < row.size(); x++) {
        store(array, y * lattice.width + x, read(name, type, row.get(x), x, y));
      }
    }
  }

  /**
   * Converts one cell to the layer's type. A bool layer also accepts 0 and 1, as such grids are
   * usually written that way.
   */
  private Object read(String name, Type type, Node cell, int x, int y) {
    String text = type.getKind() == Type.Kind.BOOL ? String.valueOf(cell.value()) : "";
    try {
      return text.equals("0") || text.equals("1")
          ? text.equals("1")
          : requireNonNull(context.world().access().coerce(name, type, cell.value()));
    } catch (WorldException e) {
      throw cell.refuse("In the cell %d, %d: %s".formatted(x, y, e.getMessage()));
    }
  }

  private static void store(Object array, int cell, Object value) {
    if (array instanceof double[] doubles) {
      doubles[cell] = (Double) value;
    } else if (array instanceof long[] longs) {
      longs[cell] = (Long) value;
    } else {
      ((boolean[]) array)[cell] = (Boolean) value;
    }
  }

  /**
   * Evaluates an expression for every cell, and returns the values in rows. Call it during a read.
   */
  public List<List<@Nullable Object>> evaluate(Expression expression) {
    lattice.checkHasCells("An expression for each cell");
    Formula formula =
        Formula.ofCell(context, scope -> scope.any(expression)).begin(context.occasions().inRead());
    context.work().keep(lattice.size());
    return IntStream.range(0, lattice.height)
        .mapToObj(
            y ->
                IntStream.range(0, lattice.width)
                    .<@Nullable Object>mapToObj(x -> formula.valueAt(y * lattice.width + x))
                    .toList())
        .toList();
  }
}
