package dev.orrery.service.internal.sweeps;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.Formats;
import dev.orrery.service.internal.http.Idempotency;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.http.RequestBudget;
import dev.orrery.service.internal.rules.Examples;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import jakarta.servlet.http.HttpServletRequest;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.context.request.async.DeferredResult;

/** The routes of sweeps. */
@Controller
@RequestMapping("/api/sweeps")
public final class SweepController {
  private final Sweeps sweeps;
  private final Examples examples;
  private final Bodies bodies;
  private final Idempotency idempotency;

  SweepController(Sweeps sweeps, Examples examples, Bodies bodies, Idempotency idempotency) {
    this.sweeps = sweeps;
    this.examples = examples;
    this.bodies = bodies;
    this.idempotency = idempotency;
  }

  @PostMapping
  DeferredResult<Reply> submit(HttpServletRequest request) {
    Parameters.of(request);
    Node body = bodies.read(request);
    Map<String, @Nullable Object> whole = new LinkedHashMap<>(body.map());
    // Written out, so that a new release of the example cannot change a sweep halfway.
    if (body.get("world").value() instanceof String example) {
      whole.put("world", body.get("world").at(() -> examples.spec(example)).value());
    }
    Plan plan = new Plan(Node.root(whole));
    String location = request.getContextPath() + "/api/sweeps/" + plan.name;
    return Reply.when(
        idempotency.once(
            request, claim -> CompletableFuture.completedFuture(sweeps.submit(plan, claim))),
        sweep -> Reply.json(202, sweep.body()).header("Location", location));
  }

  @GetMapping
  Reply list(HttpServletRequest request) {
    Parameters.of(request);
    return Reply.ok(
        Json.object("sweeps", sweeps.table.all().stream().map(Sweep::describe).toList()));
  }

  @GetMapping("/{sweep}")
  Reply describe(@PathVariable String sweep, HttpServletRequest request) {
    Parameters.of(request);
    return Reply.ok(sweeps.table.get(sweep).describe());
  }

  @GetMapping("/{sweep}/results")
  Reply results(@PathVariable String sweep, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, "partial", "format");
    boolean csv = Formats.wanted("csv", parameters, request);
    boolean partial = parameters.flag("partial");
    Sweep progress = sweeps.table.get(sweep);
    if (progress.isRunning() && !partial) {
      throw WorldException.conflict(
          "The sweep '%s' has done %d of %d runs. Wait for the rest, or add ?partial=true."
              .formatted(sweep, progress.done(), progress.total()));
    }
    Results results = new Results(sweeps.table, progress);
    RequestBudget.leaseOf(request).resize(results.pageBytes());
    return csv
        ? Reply.csv(results)
        : Reply.ok(Json.object("columns", results.columns(), "rows", results));
  }

  @DeleteMapping("/{sweep}")
  Reply delete(@PathVariable String sweep, HttpServletRequest request) {
    Parameters.of(request);
    sweeps.delete(sweep);
    return Reply.noContent(null);
  }
}
