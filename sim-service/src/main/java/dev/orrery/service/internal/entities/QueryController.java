package dev.orrery.service.internal.entities;

import dev.orrery.service.internal.http.Formats;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.past.ReadDispatcher;
import dev.orrery.spec.internal.commands.EntityRead;
import dev.orrery.spec.internal.commands.Listing;
import dev.orrery.spec.internal.commands.QueryScope;
import dev.orrery.spec.internal.commands.Sorting;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.model.FilterSpec;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.context.request.async.DeferredResult;

/** The controller that queries entities, and returns them as a page of JSON or as CSV. */
@Controller
@RequestMapping("/api/worlds/{world}")
public final class QueryController {
  private static final List<String> PARAMETERS =
      List.of(
          "with",
          "without",
          "where",
          "sort",
          "descending",
          "includeInactive",
          "select",
          "column",
          "limit",
          "after",
          "format",
          "tick");

  private final ReadDispatcher reads;

  QueryController(ReadDispatcher reads) {
    this.reads = reads;
  }

  @GetMapping("/entities")
  DeferredResult<Reply> query(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, PARAMETERS, "group");
    return list(world, new QueryScope.Everything(), parameters.filter(), parameters, request);
  }

  @GetMapping("/groups/{name}")
  DeferredResult<Reply> group(
      @PathVariable String world, @PathVariable String name, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, PARAMETERS);
    return list(world, new QueryScope.NamedGroup(), parameters.filter(name), parameters, request);
  }

  @GetMapping("/graphs/{graph}/relations")
  DeferredResult<Reply> relations(
      @PathVariable String world, @PathVariable String graph, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, PARAMETERS, "group", "start", "end");
    QueryScope scope =
        new QueryScope.Relations(graph, parameters.text("start"), parameters.text("end"));
    return list(world, scope, parameters.filter(), parameters, request);
  }

  private DeferredResult<Reply> list(
      String world,
      QueryScope scope,
      FilterSpec filter,
      Parameters parameters,
      HttpServletRequest request) {
    boolean csv = Formats.wanted("csv", parameters, request);
    int limit = csv ? parameters.limit(Integer.MAX_VALUE) : parameters.limit();
    Listing listing =
        new Listing(
            scope,
            filter,
            parameters.list("select"),
            parameters.namedExpressions("column"),
            sorting(parameters),
            parameters.after(),
            limit);
    return csv
        ? Reply.when(
            reads.answer(world, new EntityRead.Export(listing), parameters, request),
            table -> Reply.csv(table).warning(table.warnings()))
        : Reply.when(
            reads.answer(world, new EntityRead.Query(listing), parameters, request), Reply::ok);
  }

  private static @Nullable Sorting sorting(Parameters parameters) {
    Expression key = parameters.expression("sort");
    if (key == null ? parameters.flag("descending") : parameters.text("after") != null) {
      throw new Problem(
          Problem.Kind.BAD_PARAMETER,
          key == null
              ? "descending needs sort. For the newest first, add sort=self.id."
              : "after pages in id order, so it cannot go with sort. Narrow with where instead.");
    }
    return key == null ? null : new Sorting(key, parameters.flag("descending"));
  }
}
