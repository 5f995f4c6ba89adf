package dev.orrery.service.internal.entities;

import static dev.orrery.service.internal.http.RequestBudget.leaseOf;

import dev.orrery.service.internal.commands.Command;
import dev.orrery.service.internal.commands.EntityCommand;
import dev.orrery.service.internal.commands.EntityRead;
import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.Idempotency;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.store.Receipts;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.EntitySpec;
import dev.orrery.spec.internal.model.WorldLimits;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.context.request.async.DeferredResult;

/** The routes of single entities, and the one that spawns them. */
@Controller
@RequestMapping("/api/worlds/{world}/entities")
public final class EntityController {
  private static final Pattern TABLE = Pattern.compile("[\\w.]+[,;\\t]");
  private static final String AS_CSV = " Send CSV with the header Content-Type: text/csv.";

  private final Worlds worlds;
  private final Bodies bodies;
  private final Idempotency idempotency;
  private final CsvImports imports;

  EntityController(Worlds worlds, Bodies bodies, Idempotency idempotency, WorldLimits limits) {
    this.idempotency = idempotency;
    this.worlds = worlds;
    this.bodies = bodies;
    this.imports = new CsvImports(worlds, bodies, limits.entities());
  }

  @PostMapping
  DeferredResult<Reply> spawn(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, "upsert", "keyPrefix");
    boolean upsert = parameters.flag("upsert");
    String keyPrefix = Objects.requireNonNullElse(parameters.text("keyPrefix"), "");
    Receipts.Work work;
    if (CsvImports.isCsv(request)) {
      work = imports.prepare(world, request, keyPrefix, upsert);
    } else {
      Command spawn = new EntityCommand.Spawn(specs(request, keyPrefix), upsert);
      work = claim -> worlds.write(world, spawn, claim);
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

  private List<EntitySpec> specs(HttpServletRequest request, String keyPrefix) {
    if (!keyPrefix.isEmpty()) {
      throw new Problem(Problem.Kind.BAD_PARAMETER, "keyPrefix is for CSV alone." + AS_CSV);
    }
    Node body = bodies.read(request);
    // YAML takes a table for one long text.
    if (body.value() instanceof String text && TABLE.matcher(text).lookingAt()) {
      throw body.refuse("The body looks like a table." + AS_CSV);
    }
    return body.isPresent() ? EntitySpec.parseAll(body) : List.of(EntitySpec.parse(body));
  }

  @GetMapping("/{entity}")
  Object get(@PathVariable String world, @PathVariable String entity, HttpServletRequest request) {
    Parameters.of(request);
    return Reply.soon(
        worlds.read(world, new EntityRead.OneEntity(entity), leaseOf(request)), Reply::ok);
  }

  @PatchMapping("/{entity}")
  Object patch(
      @PathVariable String world, @PathVariable String entity, HttpServletRequest request) {
    Parameters.of(request);
    Node components = EntitySpec.parsePatch(bodies.read(request));
    return Reply.soon(worlds.write(world, new EntityCommand.Patch(entity, components)), Reply::of);
  }

  @DeleteMapping("/{entity}")
  Object despawn(
      @PathVariable String world, @PathVariable String entity, HttpServletRequest request) {
    boolean keepChildren = Parameters.of(request, "keepChildren").flag("keepChildren");
    return Reply.soon(
        worlds.write(world, new EntityCommand.Despawn(entity, keepChildren)), Reply::noContent);
  }

  @GetMapping("/{entity}/components/{name}")
  Object getComponent(
      @PathVariable String world,
      @PathVariable String entity,
      @PathVariable String name,
      HttpServletRequest request) {
    Parameters.of(request);
    return Reply.soon(
        worlds.read(world, new EntityRead.OneComponent(entity, name), leaseOf(request)), Reply::of);
  }

  @PutMapping("/{entity}/components/{name}")
  Object setComponent(
      @PathVariable String world,
      @PathVariable String entity,
      @PathVariable String name,
      HttpServletRequest request) {
    Parameters.of(request);
    return Reply.soon(
        worlds.write(world, new EntityCommand.SetComponent(entity, name, bodies.read(request))),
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
        worlds.write(world, new EntityCommand.SetComponent(entity, name, Node.root(null))),
        Reply::noContent);
  }
}
