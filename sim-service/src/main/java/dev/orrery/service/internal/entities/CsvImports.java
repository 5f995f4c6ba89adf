package dev.orrery.service.internal.entities;

import dev.orrery.ecs.Type;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.Receipts;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.DefinitionCommand;
import dev.orrery.spec.internal.commands.DefinitionKind;
import dev.orrery.spec.internal.commands.DefinitionRead;
import dev.orrery.spec.internal.commands.EntityCommand;
import dev.orrery.spec.internal.commands.FeedCommand;
import dev.orrery.spec.internal.commands.MeasureRead;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.data.BadCells;
import dev.orrery.spec.internal.data.ColumnTypes;
import dev.orrery.spec.internal.data.EntityImport;
import dev.orrery.spec.internal.data.ImportOptions;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.EntitySpec;
import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns a CSV request body into a spawn or feed command. The rows are first converted to plain
 * data, and are then handled like those of a JSON body.
 */
final class CsvImports {
  /**
   * The media subtypes that are read as CSV. A browser on a machine with Excel uploads a .csv file
   * as the last of them.
   */
  private static final Set<String> SUBTYPES =
      Set.of("csv", "x-csv", "comma-separated-values", "tab-separated-values", "vnd.ms-excel");

  /** The parameters that only CSV takes. */
  static final List<String> PARAMETERS = List.of("keyPrefix", "map", "type");

  private final Worlds worlds;
  private final Bodies bodies;
  private final int maxRows;

  CsvImports(Worlds worlds, Bodies bodies, int maxRows) {
    this.worlds = worlds;
    this.bodies = bodies;
    this.maxRows = maxRows;
  }

  /** Executes a spawn command, or previews it in a dry run. */
  interface Spawner {
    CompletableFuture<Outcome> spawn(Command command, @Nullable Claim claim);
  }

  static boolean isCsv(HttpServletRequest request) {
    return SUBTYPES.contains(Bodies.mediaType(request.getContentType()).getSubtype());
  }

  /**
   * Takes the request body and returns the work that spawns its rows. The rows are parsed only when
   * that work runs, which it does not for a repeat of an idempotent request.
   */
  Receipts.Work prepareSpawn(
      String world,
      HttpServletRequest request,
      Parameters parameters,
      boolean upsert,
      Spawner spawner) {
    byte[] body = bodies.bytes(request);
    ImportOptions options =
        options(
            upsert ? ImportOptions.Mode.UPSERT : ImportOptions.Mode.SPAWN,
            world,
            request,
            parameters);
    return claim -> {
      EntityImport table =
          read(body, worlds.awaitRead(world, new DefinitionRead.Columns()), options);
      Command spawn = new EntityCommand.Spawn(EntitySpec.parseAll(table.specs()), upsert);
      return write(spawner, withDeclarations(table, spawn), table, claim);
    };
  }

  /** Like {@link #prepareSpawn}, but the work applies the rows as a feed. */
  Receipts.Work prepareFeed(
      String world,
      HttpServletRequest request,
      Parameters parameters,
      Function<List<FeedCommand.Reading>, Command> feed) {

    ImportOptions options = options(ImportOptions.Mode.FEED, world, request, parameters);
    byte[] body = bodies.bytes(request);
    return claim -> {
      EntityImport table =
          read(body, worlds.awaitRead(world, new DefinitionRead.Columns()), options);
      Command readings = feed.apply(readingsOf(table));
      Command command = options.types().isEmpty() ? readings : withDeclarations(table, readings);
      if (claim != null) {
        claim.amend(outcome -> warned(outcome, table.warnings()));
      }
      return worlds
          .write(world, command, claim)
          .thenApply(outcome -> warned(outcome, table.warnings()));
    };
  }

  /** Returns one write that declares the table's types and then applies its rows. */
  private static Command withDeclarations(EntityImport table, Command rows) {
    List<Command> commands = new ArrayList<>();
    table
        .declarations()
        .members()
        .forEach(
            (name, type) ->
                commands.add(
                    new DefinitionCommand.Define(DefinitionKind.COMPONENTS, name, type, null)));
    commands.add(rows);
    return commands.size() == 1 ? rows : new Command.Sequence(commands);
  }

  private static List<FeedCommand.Reading> readingsOf(EntityImport table) {
    List<FeedCommand.Reading> readings = new ArrayList<>();
    for (Node row : table.specs().elements()) {
      FeedCommand.Reading reading = FeedCommand.Reading.parse(readings.size(), row);
      String fault = table.faultAt(readings.size());
      readings.add(
          fault == null
              ? reading
              : new FeedCommand.Reading(reading.index(), reading.entity(), null, fault));
    }
    return readings;
  }

  private ImportOptions options(
      ImportOptions.Mode mode, String world, HttpServletRequest request, Parameters parameters) {
    Map<String, Type> types = new LinkedHashMap<>();
    parameters
        .pairs("type", false, "firmware:string")
        .forEach((name, type) -> types.put(name, parseType(type)));
    return new ImportOptions(
        mode,
        Bodies.mediaType(request.getContentType()).getCharset(),
        Objects.requireNonNullElse(parameters.text("keyPrefix"), ""),
        parameters.pairs("map", true, "Station:key"),
        types,
        keys ->
            worlds.awaitRead(
                world,
                new MeasureRead.ByCode<>(
                    now ->
                        keys.stream()
                            .filter(key -> now.find(key) != null)
                            .collect(Collectors.toSet()))),
        bodies.limits(),
        maxRows);
  }

  private static Type parseType(String text) {
    try {
      return Type.parse(text);
    } catch (WorldException e) {
      throw new Problem(Problem.Kind.BAD_PARAMETER, "In the parameter type: " + e.getMessage());
    }
  }

  private static CompletableFuture<Outcome> write(
      Spawner spawner, Command command, EntityImport table, @Nullable Claim claim) {
    List<String> warnings = table.warnings();
    if (claim != null) {
      claim.amend(outcome -> warned(outcome, warnings));
    }
    return spawner
        .spawn(command, claim)
        .handle(
            (outcome, failure) -> {
              if (failure != null) {
                throw placed(failure, table);
              }
              return warned(outcome, warnings);
            });
  }

  private static EntityImport read(byte[] body, ColumnTypes types, ImportOptions options) {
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
