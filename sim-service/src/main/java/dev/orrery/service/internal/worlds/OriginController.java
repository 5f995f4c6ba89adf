package dev.orrery.service.internal.worlds;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.Idempotency;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.http.RequestBudget;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.DefinitionRead;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.commands.RestartSource;
import dev.orrery.spec.internal.commands.Revision;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Origin;
import dev.orrery.spec.internal.model.WorldDefinition;
import jakarta.servlet.http.HttpServletRequest;
import java.io.InputStream;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.context.request.async.DeferredResult;

/**
 * The HTTP routes that read and replace a world's origin, which is the spec that it was created
 * from, and that restart the world from it.
 */
@Controller
@RequestMapping("/api/worlds/{world}")
public final class OriginController {

  private final Worlds worlds;
  private final WorldFactory factory;
  private final Bodies bodies;
  private final Idempotency idempotency;

  OriginController(Worlds worlds, WorldFactory factory, Bodies bodies, Idempotency idempotency) {
    this.worlds = worlds;
    this.factory = factory;
    this.bodies = bodies;
    this.idempotency = idempotency;
  }

  @GetMapping("/origin")
  DeferredResult<Reply> get(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request);
    return Reply.when(
        worlds.read(world, new DefinitionRead.ForRestart(), RequestBudget.leaseOf(request)),
        beginning -> {
          Origin origin = beginning.requireOrigin(WorldException.Kind.NOT_FOUND);
          Reply reply =
              Reply.bytes(
                  200,
                  "application/yaml;charset=UTF-8",
                  out -> {
                    try (InputStream text = origin.open()) {
                      text.transferTo(out);
                    }
                  });
          String resources = asQuery(origin.resources());
          return resources.isEmpty() ? reply : reply.header("Orrery-Resources", resources);
        });
  }

  /**
   * Encodes resource overrides as a query string for a response header. A value that would make the
   * header too long is left out.
   */
  private static String asQuery(Map<String, String> resources) {
    StringJoiner query = new StringJoiner("&");
    resources.forEach(
        (path, value) -> {
          String name = "res." + URLEncoder.encode(path, UTF_8);
          Stream.of(name + "=" + URLEncoder.encode(value, UTF_8), name)
              .filter(part -> query.length() + part.length() < Reply.MAX_HEADER_CHARS)
              .findFirst()
              .ifPresent(query::add);
        });
    return query.toString();
  }

  @PutMapping("/origin")
  DeferredResult<Reply> put(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, "res.", "apply", "dryRun");
    Map<String, String> resources = parameters.prefixed("res.");
    if (parameters.flag("apply") && !resources.isEmpty()) {
      throw new Problem(
          Problem.Kind.BAD_PARAMETER,
          "res. does not go with apply. PUT the resource to the world instead.");
    }
    byte[] bytes = bodies.bytes(request);
    Map<String, @Nullable Object> spec = new LinkedHashMap<>(bodies.parse(bytes, request).map());
    String text = Bodies.text(bytes, request);
    spec.put("name", worlds.describe(world).join().name());
    WorldDefinition.Built trial = factory.build(new WorldDefinition(Node.root(spec), resources));
    Revision revision =
        parameters.flag("apply")
            ? new Revision(
                worlds.awaitRead(world, new DefinitionRead.ForRestart()),
                Node.root(spec),
                trial.simulation(),
                bodies.limits())
            : null;
    Object report =
        revision == null
            ? Json.object("warnings", trial.warnings())
            : revision.describe(trial.warnings());
    CompletableFuture<Outcome> done =
        parameters.flag("dryRun")
            ? CompletableFuture.completedFuture(Outcome.EMPTY)
            : worlds.write(
                world,
                revision == null
                    ? new Command.SetOrigin(text, resources)
                    : revision.toCommand(text));
    return Reply.when(done, outcome -> Reply.ok(report));
  }

  @PostMapping("/restart")
  DeferredResult<Reply> restart(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request);
    Node body = bodies.readOptional(request).allowing("a restart", List.of("seed", "definitions"));
    boolean present = RestartSource.asksForPresent(body.get("definitions"), true);
    return Reply.when(
        idempotency.once(
            request,
            claim ->
                worlds
                    .create(anew(world, body.get("seed"), present), true, claim)
                    .thenApply(Worlds.Created::toOutcome)),
        Reply::of);
  }

  private WorldDefinition anew(String world, Node seed, boolean present) {
    RestartSource beginning = worlds.awaitRead(world, new DefinitionRead.ForRestart());
    WorldInfo now = worlds.describe(world).join();
    Origin.Start start = beginning.start(present, bodies.limits());
    start
        .spec()
        .putAll(
            Json.object(
                "name",
                world,
                "paused",
                now.status() != WorldInfo.Status.RUNNING,
                "seed",
                seed.whole(beginning.seed(), -WorldDefinition.MAX_SEED, WorldDefinition.MAX_SEED)));
    Origin origin = beginning.requireOrigin(WorldException.Kind.CONFLICT);
    return new WorldDefinition(
            Node.root(start.spec()), start.resources(), present ? origin : origin.unchanged())
        .withTickRate(now.tickRate());
  }
}
