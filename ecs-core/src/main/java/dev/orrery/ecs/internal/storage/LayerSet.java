package dev.orrery.ecs.internal.storage;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.values.Names;
import dev.orrery.ecs.internal.values.ValueType;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The layers of a world, by name. Letter case does not count, and no component may have the name of
 * one.
 */
public final class LayerSet {
  public static final int MAX_CELLS = 1 << 24;

  private static final List<ValueType> TYPES =
      List.of(ValueType.FLOAT, ValueType.INT, ValueType.BOOL);

  private final Schema components;
  private final UndoLog undo;
  private final int limit;
  private final NavigableMap<String, LayerValues> byName =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private long version;

  public LayerSet(Schema components, UndoLog undo, int limit) {
    this.components = components;
    this.undo = undo;
    this.limit = limit;
    components.isLayer = byName::containsKey;
  }

  /** A number that grows whenever a layer comes or goes. */
  public long version() {
    return version;
  }

  /** In the order of their names. */
  public Collection<LayerValues> all() {
    return byName.values();
  }

  public @Nullable LayerValues find(String name) {
    return byName.get(name);
  }

  public LayerValues require(String name) {
    LayerValues layer = find(name);
    if (layer == null) {
      throw WorldException.unknown(WorldException.Kind.NOT_FOUND, "layer", name, byName.keySet());
    }
    return layer;
  }

  /** The layer of this name, made now with zeros if it is new. */
  public LayerValues declare(String name, ValueType type, int width, int height) {
    Names.checkName("layer", name);
    checkShape(type, width, height);
    LayerValues known = find(name);
    if (known != null
        && (!known.type.equals(type) || known.width != width || known.height != height)) {
      throw WorldException.conflict(
          "The layer '%s' has %d x %d cells of the type %s. Delete it first, or use another name."
              .formatted(known.name, known.width, known.height, known.type));
    } else if (known != null) {
      return known;
    }
    if (components.find(name) != null) {
      throw WorldException.conflict(
          "Cannot name a layer '" + name + "': a component has that name. Use another.");
    }
    if (byName.size() >= limit) {
      throw new WorldException(
          WorldException.Kind.LIMIT, "A world may have " + limit + " layers. Delete unused ones.");
    }
    LayerValues layer = new LayerValues(undo, name, type, width, height);
    setListed(layer, true);
    return layer;
  }

  public static void checkShape(ValueType type, int width, int height) {
    if (TYPES.stream().noneMatch(type::sameLayout)) {
      throw WorldException.invalid(
          "A layer cannot hold the type " + type + ". Use float, int or bool.");
    }
    if (width < 1 || height < 1 || (long) width * height > MAX_CELLS) {
      throw WorldException.invalid(
          "A layer cannot have %d x %d cells. Give it from 1 to %d."
              .formatted(width, height, MAX_CELLS));
    }
  }

  public void delete(String name) {
    setListed(require(name), false);
  }

  private void setListed(LayerValues layer, boolean listed) {
    if (listed) {
      byName.put(layer.name, layer);
    } else {
      byName.remove(layer.name);
    }
    layer.deleted = !listed;
    version++;
    undo.push(() -> setListed(layer, !listed));
  }
}
