package dev.orrery.service.entities;

import dev.orrery.service.commands.EntityRead;
import dev.orrery.service.commands.Listing;
import dev.orrery.service.commands.Scope;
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
  private static final List<String> PARAMETERS =
      List.of("with", "without", "includeInactive", "select", "limit", "after", "format");

  private final Worlds worlds;

  QueryController(Worlds worlds) {
    this.worlds = worlds;
  }

  @GetMapping("/entities")
  DeferredResult<Reply> query(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, PARAMETERS, "group");
    return list(world, new Scope.Everything(), parameters.filter(), parameters, request);
  }

  @GetMapping("/groups/{name}")
  DeferredResult<Reply> group(
      @PathVariable String world, @PathVariable String name, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, PARAMETERS);
    return list(world, new Scope.NamedGroup(), parameters.filter(name), parameters, request);
  }

  @GetMapping("/graphs/{graph}/relations")
  DeferredResult<Reply> relations(
      @PathVariable String world, @PathVariable String graph, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, PARAMETERS, "group", "start", "end");
    Scope scope = new Scope.Relations(graph, parameters.text("start"), parameters.text("end"));
    return list(world, scope, parameters.filter(), parameters, request);
  }

  private DeferredResult<Reply> list(
      String world,
      Scope scope,
      FilterSpec filter,
      Parameters parameters,
      HttpServletRequest request) {
    String format = parameters.choice("format", List.of("json", "csv"));
    boolean csv = format == null ? prefersCsv(request) : format.equals("csv");
    int limit = csv ? parameters.limit(Integer.MAX_VALUE) : parameters.limit();
    Listing listing =
        new Listing(scope, filter, parameters.list("select"), parameters.after(), limit);
    return csv
        ? Reply.when(worlds.read(world, new EntityRead.Export(listing)), Reply::csv)
        : Reply.when(worlds.read(world, new EntityRead.Query(listing)), Reply::ok);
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
