package dev.orrery.service.internal.entities;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.commands.DefinitionRead;
import dev.orrery.service.internal.commands.EntityCommand;
import dev.orrery.service.internal.commands.Outcome;
import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.store.Receipts;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.spec.internal.data.BadCells;
import dev.orrery.spec.internal.data.ColumnTypes;
import dev.orrery.spec.internal.data.EntityImport;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.EntitySpec;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Spawns the rows of a CSV body. They become entity specs first, and go the way of all others. */
final class CsvImports {
  /** A browser on a machine with Excel sends a .csv file under the last of these. */
  private static final Set<String> SUBTYPES =
      Set.of("csv", "x-csv", "comma-separated-values", "tab-separated-values", "vnd.ms-excel");

  private final Worlds worlds;
  private final Bodies bodies;
  private final int maxRows;

  CsvImports(Worlds worlds, Bodies bodies, int maxRows) {
    this.worlds = worlds;
    this.bodies = bodies;
    this.maxRows = maxRows;
  }

  static boolean isCsv(HttpServletRequest request) {
    return SUBTYPES.contains(Bodies.mediaType(request.getContentType()).getSubtype());
  }

  /** Takes the body. Its rows are read only if this request is no repeat. */
  Receipts.Work prepare(
      String world, HttpServletRequest request, String keyPrefix, boolean upsert) {
    byte[] body = bodies.bytes(request);
    Charset charset = Bodies.mediaType(request.getContentType()).getCharset();
    var options = new EntityImport.Options(charset, keyPrefix, upsert, bodies.limits(), maxRows);
    return claim -> {
      EntityImport table =
          read(body, worlds.awaitRead(world, new DefinitionRead.Columns()), options);
      List<String> warnings = table.warnings();
      if (claim != null) {
        claim.amend(outcome -> warned(outcome, warnings));
      }
      return worlds
          .write(world, new EntityCommand.Spawn(EntitySpec.parseAll(table.specs()), upsert), claim)
          .handle(
              (outcome, failure) -> {
                if (failure != null) {
                  throw placed(failure, table);
                }
                return warned(outcome, warnings);
              });
    };
  }

  private static EntityImport read(byte[] body, ColumnTypes types, EntityImport.Options options) {
    try {
      return EntityImport.read(body, types, options);
    } catch (BadCells e) {
      throw problem(e);
    }
  }

  private static RuntimeException placed(Throwable failure, EntityImport table) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
    return cause instanceof WorldException e && e.getKind() != WorldException.Kind.NOT_FOUND
        ? problem(table.locate(e))
        : new CompletionException(cause);
  }

  private static Problem problem(BadCells refusal) {
    Problem.Kind kind =
        switch (refusal.kind()) {
          case CONFLICT -> Problem.Kind.CONFLICT;
          case LIMIT -> Problem.Kind.PAST_LIMIT;
          case INVALID, NOT_FOUND -> Problem.Kind.INVALID;
        };
    List<?> errors =
        refusal.cells().stream()
            .map(
                cell ->
                    Json.object(
                        "line", cell.line(), "column", cell.column(), "detail", cell.detail()))
            .toList();
    return new Problem(kind, String.valueOf(refusal.getMessage())).with("errors", errors);
  }

  private static Outcome warned(Outcome outcome, List<String> more) {
    if (more.isEmpty()) {
      return outcome;
    }
    Node body = Node.root(outcome.body());
    List<String> warnings = new ArrayList<>(more);
    body.get("warnings").elements().forEach(warning -> warnings.add(warning.text()));
    Map<String, @Nullable Object> longer = new LinkedHashMap<>(body.map());
    longer.put("warnings", warnings);
    return new Outcome(outcome.created(), longer);
  }
}
