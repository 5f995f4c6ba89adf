package dev.orrery.service.internal.sweeps;

import dev.orrery.ecs.WorldException;
import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.Formats;
import dev.orrery.service.internal.http.Idempotency;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.http.RequestBudget;
import dev.orrery.service.internal.memory.Lease;
import dev.orrery.service.internal.rules.Examples;
import dev.orrery.service.internal.store.Claim;
import dev.orrery.service.internal.store.TableRows;
import dev.orrery.service.internal.worlds.WorldFactory;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.commands.RestartSource;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.RowTable;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import dev.orrery.spec.internal.model.Origin;
import dev.orrery.spec.internal.model.WorldDefinition;
import dev.orrery.spec.internal.study.SweepPlan;
import dev.orrery.spec.internal.study.SweepRun;
import jakarta.servlet.http.HttpServletRequest;
import java.util.LinkedHashMap;
import java.util.List;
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

/** The HTTP routes that submit, list, stop and delete sweeps, and return their results. */
@Controller
@RequestMapping("/api/sweeps")
public final class SweepController {
  private final Sweeps sweeps;
  private final Worlds worlds;
  private final WorldFactory factory;
  private final Examples examples;
  private final Bodies bodies;
  private final Idempotency idempotency;

  SweepController(
      Sweeps sweeps,
      Worlds worlds,
      WorldFactory factory,
      Examples examples,
      Bodies bodies,
      Idempotency idempotency) {
    this.sweeps = sweeps;
    this.worlds = worlds;
    this.factory = factory;
    this.examples = examples;
    this.bodies = bodies;
    this.idempotency = idempotency;
  }

  @PostMapping
  DeferredResult<Reply> submit(HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, "wait", "replace");
    boolean replace = parameters.flag("replace");
    boolean wait = parameters.flag("wait");
    Node asked = bodies.read(request);
    String name = SweepPlan.nameOf(asked);
    String location = request.getContextPath() + "/api/sweeps/" + name;
    CompletableFuture<Outcome> added =
        idempotency.once(
            request,
            claim ->
                asked.get("from").isPresent()
                    ? submitFromWorld(asked, replace, claim, RequestBudget.leaseOf(request))
                    : CompletableFuture.completedFuture(
                        sweeps.submit(
                            asked,
                            new Origin.Start(specAt(asked.get("world")), Map.of()),
                            null,
                            replace,
                            claim)));
    return wait
        ? Reply.when(
            added.thenCompose(outcome -> described(name, true)),
            sweep -> Reply.ok(sweep).header("Location", location))
        : Reply.when(added, sweep -> Reply.json(202, sweep.body()).header("Location", location));
  }

  /**
   * Resolves the world of a sweep, which may be an inline spec, the YAML text of one, or the name
   * of an example.
   */
  private Map<String, @Nullable Object> specAt(Node world) {
    if (!(world.value() instanceof String text)) {
      return world.map();
    }
    String spec = text.contains(":") ? text : world.at(() -> examples.text(text));
    return world.withValue(Documents.read(spec, Format.YAML, bodies.limits())).map();
  }

  private CompletableFuture<Outcome> submitFromWorld(
      Node asked, boolean replace, @Nullable Claim claim, Lease lease) {
    Node from =
        asked.get("from").allowing("from", List.of("world", "tick", "origin", "definitions"));
    boolean origin = from.get("origin").bool(false);
    Node stray = from.get(origin ? "tick" : "definitions");
    if (stray.isPresent()) {
      throw stray.refuse(
          "A sweep starts from a world's state at a tick, or from its origin with some definitions. Leave this out, or change origin.");
    }
    boolean present = RestartSource.asksForPresent(from.get("definitions"), false);
    Long tick = from.get("tick").isPresent() ? from.get("tick").whole(0, 0, Long.MAX_VALUE) : null;
    String world = from.get("world").name();
    return from.get("world")
        .at(() -> worlds.save(world, tick, lease))
        .thenApply(
            saved -> {
              WorldDefinition definition = saved.definition(Map.of());
              if (origin) {
                return sweeps.submit(
                    asked,
                    RestartSource.of(factory.restore(saved, definition))
                        .start(present, bodies.limits()),
                    null,
                    replace,
                    claim);
              }
              Map<String, @Nullable Object> settled = new LinkedHashMap<>(asked.map());
              settled.put("from", Json.object("world", world, "tick", saved.tick()));
              return sweeps.submit(
                  Node.root(settled),
                  new Origin.Start(definition.spec().map(), Map.of()),
                  saved,
                  replace,
                  claim);
            });
  }

  @GetMapping
  Reply list(HttpServletRequest request) {
    Parameters.of(request);
    return Reply.ok(
        Json.object("sweeps", sweeps.table.all().stream().map(Sweep::describe).toList()));
  }

  @GetMapping("/{sweep}")
  DeferredResult<Reply> describe(@PathVariable String sweep, HttpServletRequest request) {
    return Reply.when(described(sweep, Parameters.of(request, "wait").flag("wait")), Reply::ok);
  }

  private CompletableFuture<Object> described(String name, boolean wait) {
    Sweep now = sweeps.table.get(name);
    SweepPlan plan = sweeps.table.plan(now);
    return (wait ? sweeps.whenEnded(now) : CompletableFuture.completedFuture(now))
        .thenApply(
            sweep -> {
              Map<String, @Nullable Object> body = sweep.describe(plan);
              body.put("asked", plan.asked.value());
              return body;
            });
  }

  @PostMapping("/{sweep}/stop")
  DeferredResult<Reply> stop(@PathVariable String sweep, HttpServletRequest request) {
    Parameters.of(request);
    sweeps.stop(sweep);
    return Reply.when(described(sweep, false), Reply::ok);
  }

  @GetMapping("/{sweep}/results")
  Reply results(@PathVariable String sweep, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, "partial", "format", "include");
    boolean csv = Formats.wanted("csv", parameters, request);
    List<String> ending = parameters.names("include");
    if (!SweepRun.ENDING.containsAll(ending)) {
      throw new Problem(
          Problem.Kind.BAD_PARAMETER, "The parameter include takes stoppedBy and skipped.");
    }
    SweepResults results = new SweepResults(sweeps.table, readable(sweep, parameters));
    RequestBudget.leaseOf(request).resize(results.pageBytes());
    RowTable table = results.with(ending.stream().distinct().toList());
    return csv
        ? Reply.csv(table)
        : Reply.ok(Json.object("columns", table.columns(), "rows", table.rows()));
  }

  @GetMapping("/{sweep}/tables/{table}")
  Reply table(@PathVariable String sweep, @PathVariable String table, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, Parameters.RANGE, "partial", "format");
    boolean csv = Formats.wanted("csv", parameters, request);
    RequestBudget.leaseOf(request).resize(TableRows.READER_BYTES);
    return Reply.table(
        sweeps.table.rows(readable(sweep, parameters), table, parameters.range()), csv);
  }

  private Sweep readable(String name, Parameters parameters) {
    boolean partial = parameters.flag("partial");
    Sweep sweep = sweeps.table.get(name);
    if (sweep.isRunning() && !partial) {
      throw WorldException.conflict(
          "The sweep '%s' has done %d of %d runs. Wait for the rest, or add ?partial=true."
              .formatted(name, sweep.done(), sweep.total()));
    }
    return sweep;
  }

  @DeleteMapping("/{sweep}")
  Reply delete(@PathVariable String sweep, HttpServletRequest request) {
    Parameters.of(request);
    sweeps.delete(sweep);
    return Reply.noContent(null);
  }
}
