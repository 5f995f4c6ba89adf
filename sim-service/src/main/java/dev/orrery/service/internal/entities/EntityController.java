package dev.orrery.service.internal.entities;

import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.Idempotency;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.http.RequestBudget;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.past.ReadDispatcher;
import dev.orrery.service.internal.store.Receipts;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.EntityCommand;
import dev.orrery.spec.internal.commands.EntityRead;
import dev.orrery.spec.internal.commands.EntityTags;
import dev.orrery.spec.internal.commands.FeedCommand;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.EntitySpec;
import dev.orrery.spec.internal.model.WorldLimits;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.context.request.async.DeferredResult;

/** The controller for single entities and their components, and for bulk spawns and feeds. */
@Controller
@RequestMapping("/api/worlds/{world}/entities")
public final class EntityController {
  private static final Pattern TABLE = Pattern.compile("[\\w.]+[,;\\t]");
  private static final String AS_CSV = " Send CSV with the header Content-Type: text/csv.";

  private final Worlds worlds;
  private final ReadDispatcher reads;
  private final Bodies bodies;
  private final Idempotency idempotency;
  private final CsvImports imports;

  EntityController(
      Worlds worlds,
      ReadDispatcher reads,
      Bodies bodies,
      Idempotency idempotency,
      WorldLimits limits) {
    this.reads = reads;
    this.idempotency = idempotency;
    this.worlds = worlds;
    this.bodies = bodies;
    this.imports = new CsvImports(worlds, bodies, limits.entities());
  }

  @PostMapping
  DeferredResult<Reply> spawn(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, CsvImports.PARAMETERS, "upsert", "dryRun");
    boolean upsert = parameters.flag("upsert");
    boolean dryRun = parameters.flag("dryRun");
    Lease lease = RequestBudget.leaseOf(request);
    CsvImports.Spawner spawner =
        (spawn, claim) ->
            dryRun
                ? worlds.read(world, new EntityRead.Preview(spawn), lease)
                : worlds.write(world, spawn, claim);
    Receipts.Work work;
    if (CsvImports.isCsv(request)) {
      work = imports.prepareSpawn(world, request, parameters, upsert, spawner);
    } else {
      Node body = readDocument(request, parameters);
      Command spawn =
          new EntityCommand.Spawn(
              body.isPresent() ? EntitySpec.parseAll(body) : List.of(EntitySpec.parse(body)),
              upsert);
      work = claim -> spawner.spawn(spawn, claim);
    }
    if (dryRun) {
      return Reply.when(work.begin(null), Reply::of);
    }
    String route = request.getContextPath() + "/api/worlds/" + world + "/entities/";
    return Reply.when(
        idempotency.once(request, work),
        outcome -> {
          Reply reply = Reply.of(outcome);
          return outcome.body() instanceof Map<?, ?> spawned
                  && spawned.get("ids") instanceof List<?> ids
                  && ids.size() == 1
              ? reply.header("Location", route + Json.toText(ids.get(0)))
              : reply;
        });
  }

  @PatchMapping
  DeferredResult<Reply> feed(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, CsvImports.PARAMETERS, "newer", "onError");
    String newer = parameters.text("newer");
    boolean allOrNothing = "refuse".equals(parameters.choice("onError", List.of("skip", "refuse")));
    Function<List<FeedCommand.Reading>, Command> feed =
        readings -> new FeedCommand(readings, newer, allOrNothing);
    Receipts.Work work;
    if (CsvImports.isCsv(request)) {
      work = imports.prepareFeed(world, request, parameters, feed);
    } else {
      List<Node> rows = readDocument(request, parameters).oneOrMany();
      Command command =
          feed.apply(
              IntStream.range(0, rows.size())
                  .mapToObj(i -> FeedCommand.Reading.parse(i, rows.get(i)))
                  .toList());
      work = claim -> worlds.write(world, command, claim);
    }
    return Reply.when(idempotency.once(request, work), Reply::of);
  }

  private Node readDocument(HttpServletRequest request, Parameters parameters) {
    for (String name : CsvImports.PARAMETERS) {
      if (!parameters.names(name).isEmpty()) {
        throw new Problem(Problem.Kind.BAD_PARAMETER, name + " is for CSV alone." + AS_CSV);
      }
    }
    Node body = bodies.read(request);
    // The YAML parser reads CSV as one long string.
    if (body.value() instanceof String text && TABLE.matcher(text).lookingAt()) {
      throw body.refuse("The body looks like a table." + AS_CSV);
    }
    return body;
  }

  /**
   * Submits a write to an entity, made conditional on the request's If-Match header if there is
   * one.
   */
  private CompletableFuture<Outcome> write(
      String world, String entity, Command command, HttpServletRequest request) {
    String header = request.getHeader("If-Match");
    // Accept weak and unquoted ETags: a compressing proxy marks them as weak, and a shell strips
    // the quotes.
    return worlds.write(
        world,
        header == null
            ? command
            : new Command.Conditional(
                entity,
                Stream.of(header.split(",", -1))
                    .map(tag -> tag.strip().replaceAll("^W/|\"", ""))
                    .toList(),
                command));
  }

  private static Reply tagged(@Nullable Object entity) {
    return Reply.ok(entity).header("ETag", '"' + EntityTags.of(entity) + '"');
  }

  @GetMapping("/{entity}")
  Object get(@PathVariable String world, @PathVariable String entity, HttpServletRequest request) {
    return Reply.soon(
        reads.answer(world, new EntityRead.OneEntity(entity), request), EntityController::tagged);
  }

  @PatchMapping("/{entity}")
  Object patch(
      @PathVariable String world, @PathVariable String entity, HttpServletRequest request) {
    Parameters.of(request);
    Node components = EntitySpec.parsePatch(bodies.read(request));
    Command patch =
        Bodies.mediaType(request.getContentType()).getSubtype().equals("merge-patch+json")
            ? new EntityCommand.Merge(entity, components)
            : new EntityCommand.Patch(entity, components);
    return Reply.soon(write(world, entity, patch, request), done -> tagged(done.body()));
  }

  @DeleteMapping("/{entity}")
  Object despawn(
      @PathVariable String world, @PathVariable String entity, HttpServletRequest request) {
    boolean keepChildren = Parameters.of(request, "keepChildren").flag("keepChildren");
    return Reply.soon(
        write(world, entity, new EntityCommand.Despawn(entity, keepChildren), request),
        Reply::noContent);
  }

  @GetMapping("/{entity}/components/{name}")
  Object getComponent(
      @PathVariable String world,
      @PathVariable String entity,
      @PathVariable String name,
      HttpServletRequest request) {
    return Reply.soon(
        reads.answer(world, new EntityRead.OneComponent(entity, name), request), Reply::of);
  }

  @PutMapping("/{entity}/components/{name}")
  Object setComponent(
      @PathVariable String world,
      @PathVariable String entity,
      @PathVariable String name,
      HttpServletRequest request) {
    Parameters.of(request);
    return Reply.soon(
        write(
            world,
            entity,
            new EntityCommand.SetComponent(entity, name, bodies.read(request)),
            request),
        Reply::of);
  }

  @DeleteMapping("/{entity}/components/{name}")
  Object removeComponent(
      @PathVariable String world,
      @PathVariable String entity,
      @PathVariable String name,
      HttpServletRequest request) {
    Parameters.of(request);
    return Reply.soon(
        write(
            world, entity, new EntityCommand.SetComponent(entity, name, Node.root(null)), request),
        Reply::noContent);
  }
}
