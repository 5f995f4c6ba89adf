package dev.orrery.service.internal.rules;

import static dev.orrery.service.internal.http.RequestBudget.leaseOf;

import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.Formats;
import dev.orrery.service.internal.http.FrameParameters;
import dev.orrery.service.internal.http.Idempotency;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.past.ReadDispatcher;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.MeasureRead;
import dev.orrery.spec.internal.commands.RuleCommand;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.RowTable;
import dev.orrery.spec.internal.expression.syntax.Expression;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.context.request.async.DeferredResult;

/**
 * The controller that runs rules, evaluates expressions, and reads a world's frames, samples and
 * checksum. Rules and probes are created through the definition routes.
 */
@Controller
@RequestMapping("/api/worlds/{world}")
public final class RuleController {
  private final Worlds worlds;
  private final ReadDispatcher reads;
  private final Bodies bodies;
  private final Idempotency idempotency;

  RuleController(Worlds worlds, ReadDispatcher reads, Bodies bodies, Idempotency idempotency) {
    this.reads = reads;
    this.idempotency = idempotency;
    this.worlds = worlds;
    this.bodies = bodies;
  }

  @PostMapping("/run")
  DeferredResult<Reply> runOnce(@PathVariable String world, HttpServletRequest request) {
    Parameters.of(request);
    Command command = RuleCommand.RunOnce.of(bodies.read(request));
    return Reply.when(
        idempotency.once(request, claim -> worlds.write(world, command, claim)), Reply::of);
  }

  @PostMapping("/rules/{name}/run")
  DeferredResult<Reply> call(
      @PathVariable String world, @PathVariable String name, HttpServletRequest request) {
    String self = Parameters.of(request, "self").text("self");
    Command command = new RuleCommand.Call(name, bodies.readOptional(request), self);
    return Reply.when(
        idempotency.once(request, claim -> worlds.write(world, command, claim)), Reply::of);
  }

  @GetMapping("/eval")
  DeferredResult<Reply> evaluate(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, "tick", "expr", "self");
    Expression expression = parameters.expression("expr");
    if (expression == null) {
      throw new Problem(Problem.Kind.BAD_PARAMETER, "Give the expression as the parameter expr.");
    }
    return Reply.when(
        reads.answer(
            world,
            new MeasureRead.Evaluate(expression, parameters.text("self")),
            parameters,
            request),
        Reply::ok);
  }

  @GetMapping("/frame")
  DeferredResult<Reply> frame(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, FrameParameters.NAMES, "tick");
    return Reply.when(
        reads.answer(world, FrameParameters.read(parameters), parameters, request), Reply::ok);
  }

  @GetMapping("/samples")
  DeferredResult<Reply> samples(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, "from", "format");
    boolean csv = Formats.wanted("csv", parameters, request);
    return Reply.when(
        worlds.read(
            world,
            new MeasureRead.Samples(parameters.whole("from", 0, 0, Long.MAX_VALUE)),
            leaseOf(request)),
        samples ->
            csv
                ? Reply.table(
                    new RowTable(samples.columns(), samples.rows(), samples.dropped()), true)
                : Reply.ok(
                    Json.object(
                        "tick",
                        samples.tick(),
                        "columns",
                        samples.columns(),
                        "rows",
                        samples.rows(),
                        "dropped",
                        samples.dropped())));
  }

  @GetMapping("/checksum")
  DeferredResult<Reply> checksum(@PathVariable String world, HttpServletRequest request) {
    return Reply.when(reads.answer(world, new MeasureRead.Checksum(), request), Reply::ok);
  }
}
