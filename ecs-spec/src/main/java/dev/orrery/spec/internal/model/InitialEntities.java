package dev.orrery.spec.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.spec.internal.data.BadCells;
import dev.orrery.spec.internal.data.ColumnTypes;
import dev.orrery.spec.internal.data.EntityImport;
import dev.orrery.spec.internal.data.ImportOptions;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentException;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.expression.typing.Context;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;

/**
 * The {@code entities} section of a world spec, which may mix entity specs with CSV tables of
 * entities.
 */
final class InitialEntities {
  /**
   * One function for each entry. Parsing is deferred, because a CSV table can be read only once the
   * component types are known.
   */
  private final List<BiFunction<Context, WorldLimits, List<EntitySpec>>> parts = new ArrayList<>();

  InitialEntities(Node entities) {
    for (Node node : entities.oneOrMany()) {
      if (node.value() instanceof Map && node.get("csv").isPresent()) {
        node.allowing("a table of entities", List.of("csv", "keyPrefix"));
        byte[] text = SpecFiles.text(node.get("csv")).getBytes(UTF_8);
        parts.add((context, limits) -> read(node, text, context, limits));
      } else {
        List<EntitySpec> one = List.of(EntitySpec.parse(node));
        parts.add((context, limits) -> one);
      }
    }
  }

  List<EntitySpec> in(Context context, WorldLimits limits) {
    return parts.stream().flatMap(part -> part.apply(context, limits).stream()).toList();
  }

  private static List<EntitySpec> read(
      Node node, byte[] text, Context context, WorldLimits limits) {
    Node csv = node.get("csv");
    ImportOptions options =
        ImportOptions.plain(
            UTF_8,
            Objects.requireNonNullElse(node.get("keyPrefix").textOrNull(), ""),
            DocumentLimits.DEFAULT,
            limits.entities());
    try {
      EntityImport table = EntityImport.read(text, ColumnTypes.of(context.world()), options);
      table.warnings().forEach(warning -> context.warnings().add(csv, warning));
      return EntitySpec.parseAll(csv.withValue(table.specs().value()));
    } catch (BadCells e) {
      throw csv.refuse(e.describeAll());
    } catch (DocumentException e) {
      throw csv.refuse(String.valueOf(e.getMessage()));
    }
  }
}
