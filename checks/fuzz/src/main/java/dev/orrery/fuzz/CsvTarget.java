package dev.orrery.fuzz;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.BadCells;
import dev.orrery.spec.internal.data.ColumnTypes;
import dev.orrery.spec.internal.data.Csv;
import dev.orrery.spec.internal.data.EntityImport;
import dev.orrery.spec.internal.data.EntityTable;
import dev.orrery.spec.internal.data.ImportOptions;
import dev.orrery.spec.internal.document.DocumentException;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.model.EntitySpec;
import dev.orrery.spec.internal.model.Simulation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Any CSV is refused at a line, or gives entities whose export can be read again. */
public final class CsvTarget {
  private static final Simulation GARDEN = Garden.build();
  private static final World WORLD = GARDEN.world();
  private static final String CHECKSUM = WORLD.checksum();
  private static final DocumentLimits LIMITS = new DocumentLimits(1 << 16, 8, 1 << 8);

  /** Undoes an import, so that one world serves all inputs. */
  private static final class Undo extends RuntimeException {}

  private CsvTarget() {}

  /** Tries one input. */
  public static void fuzzerTestOneInput(byte[] body) {
    EntityImport table;
    try {
      table = read(body, LIMITS);
    } catch (BadCells | DocumentException refused) {
      return;
    }
    List<EntitySpec> specs = EntitySpec.parseAll(table.specs());
    try {
      GARDEN.write(
          () -> {
            checkExport(GARDEN.spawn(specs, false));
            throw new Undo();
          });
    } catch (WorldException refusal) {
      Outcomes.checkEqual("Placed", true, table.locate(refusal).cells().get(0).line() > 0);
    } catch (Undo imported) {
      // The import was accepted.
    }
    Outcomes.checkEqual("After an undone import", CHECKSUM, WORLD.checksum());
  }

  private static EntityImport read(byte[] body, DocumentLimits limits) {
    return EntityImport.read(
        body, ColumnTypes.of(WORLD), ImportOptions.plain(null, "", limits, 50));
  }

  private static void checkExport(List<Entity> entities) {
    ByteArrayOutputStream export = new ByteArrayOutputStream();
    try {
      Csv csv = new Csv(export);
      new EntityTable(WORLD.capture(entities), WORLD.getComponents().getTypes()).writeTo(csv);
      csv.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    read(export.toByteArray(), DocumentLimits.DEFAULT);
  }
}
