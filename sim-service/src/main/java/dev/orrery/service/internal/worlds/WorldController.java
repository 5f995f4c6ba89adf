package dev.orrery.service.internal.worlds;

import static dev.orrery.service.internal.http.RequestBudget.leaseOf;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.ecs.Snapshot;
import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.Idempotency;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.spec.internal.commands.DefinitionRead;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Origin;
import dev.orrery.spec.internal.model.SavedWorld;
import dev.orrery.spec.internal.model.WorldDefinition;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayInputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.servlet.View;

/** The HTTP routes that create, list, describe, control and delete worlds. */
@Controller
@RequestMapping("/api/worlds")
public final class WorldController {
  private static final long MAX_STEP = 10_000_000;
  private static final byte[] SNAPSHOT_START = "ORRERY".getBytes(UTF_8);

  private final Worlds worlds;
  private final WorldFactory factory;
  private final Bodies bodies;
  private final Idempotency idempotency;

  WorldController(Worlds worlds, WorldFactory factory, Bodies bodies, Idempotency idempotency) {
    this.factory = factory;
    this.idempotency = idempotency;
    this.worlds = worlds;
    this.bodies = bodies;
  }

  @PostMapping
  DeferredResult<Reply> create(HttpServletRequest request) {
    Parameters parameters =
        Parameters.of(request, "name", "seed", "paused", "replace", "dryRun", "res.");
    byte[] bytes = bodies.bytes(request);
    boolean replace = parameters.flag("replace");
    Function<@Nullable Claim, CompletableFuture<Worlds.Created>> create;
    if (isSnapshot(bytes, request)) {
      if (parameters.flag("dryRun")) {
        throw new Problem(
            Problem.Kind.BAD_PARAMETER, "dryRun is for specs. Upload a snapshot without it.");
      }
      SavedWorld saved = readSnapshot(bytes, parameters);
      Map<String, @Nullable Object> overrides = overrides(parameters);
      overrides.putIfAbsent("paused", true);
      create = claim -> worlds.restore(saved, saved.definition(overrides), replace, claim);
    } else {
      // A name alone makes an empty world, but a file that was sent and is empty is a mistake.
      boolean bare = parameters.text("name") != null && request.getContentType() == null;
      Node body = bare ? bodies.parseOptional(bytes, request) : bodies.parse(bytes, request);
      Map<String, @Nullable Object> spec = new LinkedHashMap<>(body.map());
      spec.putAll(overrides(parameters));
      Map<String, String> resources = parameters.prefixed("res.");
      WorldDefinition definition =
          new WorldDefinition(
              Node.root(spec),
              resources,
              Origin.of(body.isPresent() ? Bodies.text(bytes, request) : "{}\n", resources));
      if (parameters.flag("dryRun")) {
        return Reply.when(
            CompletableFuture.completedFuture(factory.build(definition).warnings()),
            warnings -> Reply.ok(Json.object("warnings", warnings)));
      }
      create = claim -> worlds.create(definition, replace, claim);
    }
    return replyCreated(
        request,
        idempotency.once(
            request, claim -> create.apply(claim).thenApply(Worlds.Created::toOutcome)));
  }

  private static Map<String, @Nullable Object> overrides(Parameters parameters) {
    Map<String, @Nullable Object> spec = new LinkedHashMap<>();
    if (parameters.text("name") != null) {
      spec.put("name", parameters.text("name"));
    }
    if (parameters.text("seed") != null) {
      spec.put(
          "seed", parameters.whole("seed", 0, -WorldDefinition.MAX_SEED, WorldDefinition.MAX_SEED));
    }
    if (parameters.text("paused") != null) {
      spec.put("paused", parameters.flag("paused"));
    }
    return spec;
  }

  /**
   * Recognises a snapshot by its media type or its magic bytes. Only the letters are compared,
   * because {@code curl -d} strips the line break that follows them.
   */
  private static boolean isSnapshot(byte[] bytes, HttpServletRequest request) {
    int letters = SNAPSHOT_START.length;
    return Bodies.mediaType(request.getContentType()).toString().startsWith(CopyController.SNAPSHOT)
        || (bytes.length >= letters
            && Arrays.equals(bytes, 0, letters, SNAPSHOT_START, 0, letters));
  }

  private static SavedWorld readSnapshot(byte[] bytes, Parameters parameters) {
    if (!parameters.prefixed("res.").isEmpty()) {
      throw new Problem(
          Problem.Kind.BAD_PARAMETER,
          "res. is for specs. Upload the snapshot, and then PUT its resources.");
    }
    try {
      return SavedWorld.of(Snapshot.read(new ByteArrayInputStream(bytes)));
    } catch (WorldException e) {
      String advice = " With curl, send it by --data-binary @file.";
      throw e.getKind() == WorldException.Kind.LIMIT
          ? e
          : new Problem(
              Problem.Kind.MALFORMED_BODY,
              e.getMessage() + (bytes.length > 6 && bytes[6] != '\r' ? advice : ""));
    }
  }

  static DeferredResult<Reply> replyCreated(
      HttpServletRequest request, CompletableFuture<Outcome> created) {
    String route = request.getContextPath() + "/api/worlds/";
    return Reply.when(
        created,
        world ->
            Reply.of(world).header("Location", route + Node.root(world.body()).get("name").text()));
  }

  @GetMapping
  DeferredResult<Reply> list(HttpServletRequest request) {
    Parameters.of(request);
    return Reply.when(
        worlds.list(),
        all -> Reply.ok(Json.object("worlds", all.stream().map(WorldInfo::describe).toList())));
  }

  @GetMapping("/{world}")
  DeferredResult<View> describe(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request);
    // Return a view, so that the query for keptFrom runs on a request thread and not on the
    // world's.
    return Reply.when(
        worlds.describe(world),
        info ->
            (model, same, response) -> {
              Map<String, @Nullable Object> shown = info.describe();
              shown.put("keptFrom", worlds.keptFrom(info));
              Reply.ok(shown).render(model, same, response);
            });
  }

  @PatchMapping("/{world}")
  DeferredResult<? extends View> setPace(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request);
    Node rate =
        bodies.read(request).allowing("a change to a world", List.of("tickRate")).get("tickRate");
    return rate.isPresent()
        ? Reply.when(
            worlds.control(
                world, new Control.SetPace(rate.positive(0, WorldDefinition.MAX_TICK_RATE)), null),
            result -> Reply.of(result.toOutcome()))
        : describe(world, request);
  }

  @DeleteMapping("/{world}")
  DeferredResult<Reply> delete(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request);
    return Reply.when(worlds.delete(world), Reply::noContent);
  }

  @PostMapping("/{world}/pause")
  DeferredResult<Reply> pause(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request);
    return control(world, request, new Control.Pause());
  }

  @PostMapping("/{world}/resume")
  DeferredResult<Reply> resume(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request);
    return control(world, request, new Control.Resume());
  }

  @PostMapping("/{world}/step")
  DeferredResult<Reply> step(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, "ticks", "until");
    long ticks = parameters.whole("ticks", 1, 1, MAX_STEP);
    Object body = bodies.readOptional(request).value();
    if (body != null && !body.equals(Map.of())) {
      throw new Problem(Problem.Kind.INVALID, "A step takes no body. Write step?ticks=10.");
    }
    return control(world, request, new Control.Step(ticks, parameters.expression("until")));
  }

  @PostMapping("/{world}/salvage")
  DeferredResult<Reply> salvage(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request);
    return Reply.when(idempotency.once(request, claim -> worlds.salvage(world, claim)), Reply::of);
  }

  @GetMapping("/{world}/systems")
  DeferredResult<Reply> systems(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request);
    return Reply.when(
        worlds.read(world, new DefinitionRead.Systems(), leaseOf(request)), Reply::ok);
  }

  private DeferredResult<Reply> control(String world, HttpServletRequest request, Control control) {
    return Reply.when(
        idempotency.once(
            request,
            claim -> worlds.control(world, control, claim).thenApply(Control.Result::toOutcome)),
        Reply::of);
  }
}
