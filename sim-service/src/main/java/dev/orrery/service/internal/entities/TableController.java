package dev.orrery.service.internal.entities;

import dev.orrery.service.internal.http.Formats;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.http.RequestBudget;
import dev.orrery.service.internal.store.TableRows;
import dev.orrery.service.internal.worlds.Worlds;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.context.request.async.DeferredResult;

/**
 * The controller that reads the rows of a world's table. {@link DefinitionController} creates and
 * deletes tables.
 */
@Controller
public final class TableController {
  private final Worlds worlds;

  TableController(Worlds worlds) {
    this.worlds = worlds;
  }

  @GetMapping("/api/worlds/{world}/tables/{name}")
  DeferredResult<Reply> rows(
      @PathVariable String world, @PathVariable String name, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, Parameters.RANGE, "format", "limit");
    long limit = parameters.whole("limit", Long.MAX_VALUE, 0, Long.MAX_VALUE);
    boolean csv = Formats.wanted("csv", parameters, request);
    RequestBudget.leaseOf(request).resize(TableRows.READER_BYTES);
    return Reply.when(
        worlds.table(world, name, parameters.range()),
        table -> Reply.table(table.first(limit), csv));
  }
}
