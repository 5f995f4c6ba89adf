package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Layer;
import dev.orrery.ecs.Type;
import dev.orrery.spec.internal.data.Json;
import java.util.Base64;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a layer as a greyscale image with one byte for each cell. The lowest value becomes 0 and
 * the highest 254; 255 marks a value that is not finite.
 */
final class LayerShades {
  private static final int HIGHEST = 254;
  private static final byte NOT_FINITE = (byte) 255;

  private LayerShades() {}

  /**
   * Gives {@code {width, height, min, max, cells}}, with the cells in Base64, row by row from y =
   * 0.
   */
  static Map<String, @Nullable Object> of(Layer layer) {
    IntToDoubleFunction values = valuesOf(layer);
    byte[] cells = new byte[layer.getWidth() * layer.getHeight()];
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < cells.length; i++) {
      double value = values.applyAsDouble(i);
      if (Double.isFinite(value)) {
        min = value < min ? value : min;
        max = value > max ? value : max;
      }
    }
    if (min > max || layer.getType().equals(Type.BOOL)) {
      min = 0;
      max = 1;
    }
    // Work with halves, because max - min may overflow a double.
    double scale = max > min ? HIGHEST / (max / 2 - min / 2) : 0;
    for (int i = 0; i < cells.length; i++) {
      double value = values.applyAsDouble(i);
      cells[i] =
          Double.isFinite(value)
              ? (byte) Math.min(HIGHEST, (int) ((value / 2 - min / 2) * scale + 0.5))
              : NOT_FINITE;
    }
    return Json.object(
        "width",
        layer.getWidth(),
        "height",
        layer.getHeight(),
        "min",
        min,
        "max",
        max,
        "cells",
        Base64.getEncoder().encodeToString(cells));
  }

  private static IntToDoubleFunction valuesOf(Layer layer) {
    if (layer.getType().equals(Type.FLOAT)) {
      double[] doubles = layer.readDoubles();
      return i -> doubles[i];
    } else if (layer.getType().equals(Type.INT)) {
      long[] longs = layer.readLongs();
      return i -> (double) longs[i];
    }
    boolean[] booleans = layer.readBooleans();
    return i -> booleans[i] ? 1 : 0;
  }
}
