package dev.orrery.service.internal.worlds;

import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.Idempotency;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.http.RequestBudget;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.WorldDefinition;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.context.request.async.DeferredResult;

/**
 * The HTTP routes that download a snapshot of a world or fork it, at the current tick or a past
 * one.
 */
@Controller
@RequestMapping("/api/worlds/{world}")
public final class CopyController {
  /** The media type of snapshots. */
  static final String SNAPSHOT = "application/vnd.orrery.snapshot";

  private final Worlds worlds;
  private final Bodies bodies;
  private final Idempotency idempotency;

  CopyController(Worlds worlds, Bodies bodies, Idempotency idempotency) {
    this.worlds = worlds;
    this.bodies = bodies;
    this.idempotency = idempotency;
  }

  @GetMapping("/snapshot")
  DeferredResult<Reply> snapshot(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, "tick");
    Long tick = parameters.tick("tick");
    return Reply.when(
        worlds.save(world, tick, RequestBudget.leaseOf(request)),
        saved ->
            Reply.bytes(200, SNAPSHOT, saved.toSnapshot()::writeTo)
                .header(
                    "Content-Disposition",
                    "attachment; filename=\"%s-%d.orrery\"".formatted(world, saved.tick())));
  }

  @PostMapping("/fork")
  DeferredResult<Reply> fork(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request);
    Node body = bodies.readOptional(request).allowing("a fork", List.of("name", "tick", "seed"));
    if (!body.get("name").isPresent()) {
      throw body.get("name").refuse("A fork needs a name. Send one, such as {name: what-if}.");
    }
    String name = body.get("name").name();
    Long tick = body.get("tick").isPresent() ? body.get("tick").whole(0, 0, Long.MAX_VALUE) : null;
    Map<String, @Nullable Object> overrides = Json.object("name", name, "paused", true);
    if (body.get("seed").isPresent()) {
      overrides.put(
          "seed", body.get("seed").whole(0, -WorldDefinition.MAX_SEED, WorldDefinition.MAX_SEED));
    }
    return WorldController.replyCreated(
        request,
        idempotency.once(
            request,
            claim ->
                worlds
                    .save(world, tick, RequestBudget.leaseOf(request))
                    .thenCompose(
                        saved -> worlds.restore(saved, saved.definition(overrides), false, claim))
                    .thenApply(Worlds.Created::toOutcome)));
  }
}
