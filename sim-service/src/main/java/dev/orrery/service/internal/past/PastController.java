package dev.orrery.service.internal.past;

import dev.orrery.service.internal.history.EntityHistory;
import dev.orrery.service.internal.history.Series;
import dev.orrery.service.internal.http.Formats;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.http.RequestBudget;
import dev.orrery.service.internal.streams.DisconnectDetector;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.spec.internal.expression.syntax.Expression;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.context.request.async.DeferredResult;

/**
 * The HTTP routes that query a range of past ticks: an entity's change history, and time series of
 * expressions.
 */
@Controller
@RequestMapping("/api/worlds/{world}")
public final class PastController {
  private static final int DEFAULT_CHANGES = 1000;
  private static final int MAX_EXPRESSIONS = 64;

  private final Worlds worlds;
  private final DisconnectDetector disconnects;

  PastController(Worlds worlds, DisconnectDetector disconnects) {
    this.worlds = worlds;
    this.disconnects = disconnects;
  }

  @GetMapping("/entities/{entity}/history")
  DeferredResult<Reply> history(
      @PathVariable String world, @PathVariable String entity, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, "select", "from", "to", "limit");
    var asked =
        new EntityHistory.Asked(
            entity, parameters.list("select"), Math.max(1, parameters.limit(DEFAULT_CHANGES)));
    return Reply.when(
        ask(
            world,
            (from, to, lease) -> new EntityHistory(asked, from, to, lease),
            parameters,
            request),
        Reply::ok);
  }

  @GetMapping("/series")
  DeferredResult<Reply> series(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters =
        Parameters.of(request, "expr", "self", "from", "to", "every", "first", "format");
    List<Expression> expressions = parameters.expressions("expr");
    if (expressions.isEmpty() || expressions.size() > MAX_EXPRESSIONS) {
      throw new Problem(
          Problem.Kind.BAD_PARAMETER,
          "Give from 1 to " + MAX_EXPRESSIONS + " expressions, each as a parameter expr.");
    }
    boolean csv = Formats.wanted("csv", parameters, request);
    var asked =
        new Series.Asked(
            expressions,
            parameters.text("self"),
            parameters.whole("every", 1, 1, Long.MAX_VALUE),
            parameters.flag("first"));
    return Reply.when(
        ask(world, (from, to, lease) -> new Series(asked, from, to, lease), parameters, request),
        rows -> Reply.table(rows, csv));
  }

  private <R> CompletableFuture<R> ask(
      String world, Worlds.Asking<R> asking, Parameters parameters, HttpServletRequest request) {
    return disconnects.watch(
        request,
        worlds.ask(
            world,
            parameters.tick("from"),
            parameters.tick("to"),
            asking,
            RequestBudget.leaseOf(request)));
  }
}
