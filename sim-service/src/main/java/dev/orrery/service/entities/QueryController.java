package dev.orrery.service.entities;

import dev.orrery.service.commands.Listing;
import dev.orrery.service.commands.Read;
import dev.orrery.service.http.Parameters;
import dev.orrery.service.http.Reply;
import dev.orrery.service.worlds.Worlds;
import dev.orrery.spec.model.FilterSpec;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Comparator;
import java.util.List;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.context.request.async.DeferredResult;

/** The routes that list entities, as a page of JSON or as CSV. */
@Controller
@RequestMapping("/api/worlds/{world}")
public final class QueryController {
  private static final MediaType CSV = new MediaType("text", "csv");
  private static final int DEFAULT_LIMIT = 100;
  private static final int MAX_LIMIT = 10_000;
  private static final List<String> PARAMETERS =
      List.of("with", "without", "includeInactive", "select", "limit", "after", "format");

  private final Worlds worlds;

  QueryController(Worlds worlds) {
    this.worlds = worlds;
  }

  @GetMapping("/entities")
  DeferredResult<Reply> query(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, PARAMETERS, "group");
    return list(world, parameters.filter(), false, parameters, request);
  }

  @GetMapping("/groups/{name}")
  DeferredResult<Reply> group(
      @PathVariable String world, @PathVariable String name, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, PARAMETERS);
    return list(world, parameters.filter(name), true, parameters, request);
  }

  private DeferredResult<Reply> list(
      String world,
      FilterSpec filter,
      boolean ofGroup,
      Parameters parameters,
      HttpServletRequest request) {
    String format = parameters.choice("format", List.of("json", "csv"));
    boolean csv = format == null ? prefersCsv(request) : format.equals("csv");
    long after = parameters.whole("after", 0, 0, Long.MAX_VALUE);
    int limit =
        (int) parameters.whole("limit", csv ? Integer.MAX_VALUE : DEFAULT_LIMIT, 0, MAX_LIMIT);
    Listing listing = new Listing(filter, parameters.list("select"), after, limit, ofGroup);
    return csv
        ? Reply.when(worlds.read(world, new Read.Export(listing)), Reply::csv)
        : Reply.when(worlds.read(world, new Read.Page(listing)), Reply::ok);
  }

  private static boolean prefersCsv(HttpServletRequest request) {
    try {
      return MediaType.parseMediaTypes(request.getHeader("Accept")).stream()
          .filter(type -> type.getQualityValue() > 0)
          .filter(
              type ->
                  type.equalsTypeAndSubtype(CSV)
                      || type.equalsTypeAndSubtype(MediaType.APPLICATION_JSON))
          .max(Comparator.comparingDouble(MediaType::getQualityValue))
          .map(CSV::equalsTypeAndSubtype)
          .orElse(false);
    } catch (InvalidMediaTypeException e) {
      return false;
    }
  }
}
