package dev.orrery.service.worlds;

import dev.orrery.service.commands.DefinitionRead;
import dev.orrery.service.http.Bodies;
import dev.orrery.service.http.Parameters;
import dev.orrery.service.http.Problem;
import dev.orrery.service.http.Reply;
import dev.orrery.spec.data.Json;
import dev.orrery.spec.data.Node;
import dev.orrery.spec.model.WorldDefinition;
import jakarta.servlet.http.HttpServletRequest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.context.request.async.DeferredResult;

/** The routes that make, show, steer and delete worlds. */
@Controller
@RequestMapping("/api/worlds")
public final class WorldController {
  private static final long MAX_STEP = 10_000_000;

  private final Worlds worlds;
  private final Bodies bodies;

  WorldController(Worlds worlds, Bodies bodies) {
    this.worlds = worlds;
    this.bodies = bodies;
  }

  @PostMapping
  DeferredResult<Reply> create(HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, "name", "seed", "paused", "replace", "res.");
    String name = parameters.text("name");
    // A name alone makes an empty world, but a file that was sent and is empty is a mistake.
    boolean bare = name != null && request.getContentType() == null;
    Node body = bare ? bodies.readOptional(request) : bodies.read(request);
    Map<String, @Nullable Object> spec = new LinkedHashMap<>(body.map());
    if (name != null) {
      spec.put("name", name);
    }
    if (parameters.text("seed") != null) {
      spec.put(
          "seed", parameters.whole("seed", 0, -WorldDefinition.MAX_SEED, WorldDefinition.MAX_SEED));
    }
    if (parameters.text("paused") != null) {
      spec.put("paused", parameters.flag("paused"));
    }
    WorldDefinition definition = new WorldDefinition(Node.root(spec), parameters.prefixed("res."));
    String location = request.getContextPath() + "/api/worlds/" + definition.name();
    return Reply.when(
        worlds.create(definition, parameters.flag("replace")),
        created -> {
          Map<String, @Nullable Object> world = created.world().describe();
          if (!created.warnings().isEmpty()) {
            world.put("warnings", created.warnings());
          }
          return Reply.json(201, world).header("Location", location);
        });
  }

  @GetMapping
  DeferredResult<Reply> list(HttpServletRequest request) {
    Parameters.of(request);
    return Reply.when(
        worlds.list(),
        all -> Reply.ok(Json.object("worlds", all.stream().map(WorldInfo::describe).toList())));
  }

  @GetMapping("/{world}")
  DeferredResult<Reply> describe(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request);
    return Reply.when(worlds.describe(world), info -> Reply.ok(info.describe()));
  }

  @PatchMapping("/{world}")
  DeferredResult<Reply> setPace(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request);
    Node rate =
        bodies.read(request).allowing("a change to a world", List.of("tickRate")).get("tickRate");
    return rate.isPresent()
        ? control(world, new Control.SetPace(rate.positive(0, WorldDefinition.MAX_TICK_RATE)))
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
    return control(world, new Control.Pause());
  }

  @PostMapping("/{world}/resume")
  DeferredResult<Reply> resume(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request);
    return control(world, new Control.Resume());
  }

  @PostMapping("/{world}/step")
  DeferredResult<Reply> step(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, "ticks", "until");
    long ticks = parameters.whole("ticks", 1, 1, MAX_STEP);
    Object body = bodies.readOptional(request).value();
    if (body != null && !body.equals(Map.of())) {
      throw new Problem(Problem.Kind.INVALID, "A step takes no body. Write step?ticks=10.");
    }
    return control(world, new Control.Step(ticks, parameters.expression("until")));
  }

  @GetMapping("/{world}/systems")
  DeferredResult<Reply> systems(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request);
    return Reply.when(worlds.read(world, new DefinitionRead.Systems()), Reply::ok);
  }

  private DeferredResult<Reply> control(String world, Control control) {
    return Reply.when(
        worlds.control(world, control),
        result -> {
          Map<String, @Nullable Object> body = result.world().describe();
          if (result.stoppedBy() != null) {
            body.put("stoppedBy", result.stoppedBy());
          }
          return Reply.ok(body);
        });
  }
}
