package dev.orrery.service.internal.entities;

import static dev.orrery.service.internal.http.RequestBudget.leaseOf;
import static java.util.Objects.requireNonNull;

import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.Formats;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.past.ReadDispatcher;
import dev.orrery.service.internal.worlds.WorldInfo;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.DefinitionCommand;
import dev.orrery.spec.internal.commands.DefinitionKind;
import dev.orrery.spec.internal.commands.DefinitionRead;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.data.Yaml;
import dev.orrery.spec.internal.document.GridText;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.context.request.async.DeferredResult;

/**
 * The controller that lists, reads, puts and deletes definitions. Reading a single group lists its
 * entities, so {@link QueryController} handles that.
 */
@Controller
@RequestMapping("/api/worlds/{world}")
public final class DefinitionController {
  private static final String KIND =
      "/{kind:components|resources|prefabs|groups|rules|probes|layers|functions|invariants|tables}";

  private final Worlds worlds;
  private final ReadDispatcher reads;
  private final Bodies bodies;

  DefinitionController(Worlds worlds, ReadDispatcher reads, Bodies bodies) {
    this.reads = reads;
    this.worlds = worlds;
    this.bodies = bodies;
  }

  @GetMapping("/spec")
  DeferredResult<Reply> spec(@PathVariable String world, HttpServletRequest request) {
    boolean yaml = Formats.wanted("yaml", Parameters.of(request, "format"), request);
    CompletableFuture<Map<String, @Nullable Object>> spec =
        worlds
            .describe(world)
            .thenCombine(
                worlds.read(world, new DefinitionRead.Spec(), leaseOf(request)),
                (info, definitions) -> {
                  Map<String, @Nullable Object> all =
                      Json.object(
                          "name",
                          info.name(),
                          "description",
                          info.description(),
                          "tickRate",
                          info.tickRate());
                  all.put("paused", info.status() != WorldInfo.Status.RUNNING);
                  all.putAll(definitions);
                  return all;
                });
    return Reply.when(spec, all -> yaml ? Reply.yaml(Yaml.toText(all)) : Reply.ok(all));
  }

  @GetMapping(KIND)
  DeferredResult<Reply> list(
      @PathVariable String world, @PathVariable String kind, HttpServletRequest request) {
    return Reply.when(
        reads.answer(world, new DefinitionRead.Definitions(DefinitionKind.of(kind)), request),
        Reply::ok);
  }

  @GetMapping("/{kind:components|resources|prefabs|rules|probes|functions|invariants}/{name}")
  DeferredResult<Reply> get(
      @PathVariable String world,
      @PathVariable String kind,
      @PathVariable String name,
      HttpServletRequest request) {
    return Reply.when(
        reads.answer(
            world, new DefinitionRead.OneDefinition(DefinitionKind.of(kind), name), request),
        Reply::of);
  }

  @GetMapping("/layers/{name}")
  DeferredResult<Reply> layer(
      @PathVariable String world, @PathVariable String name, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, "tick", "format");
    boolean csv = Formats.wanted("csv", parameters, request);
    return Reply.when(
        reads.answer(
            world,
            new DefinitionRead.OneDefinition(DefinitionKind.LAYERS, name),
            parameters,
            request),
        rows -> csv ? asCsv(Node.root(rows.body())) : Reply.of(rows));
  }

  private static Reply asCsv(Node rows) {
    return Reply.csv(
        out -> {
          for (Node row : rows.elements()) {
            out.row((List<?>) requireNonNull(row.value()));
          }
        });
  }

  @PutMapping(KIND + "/{name}")
  DeferredResult<Reply> put(
      @PathVariable String world,
      @PathVariable String kind,
      @PathVariable String name,
      HttpServletRequest request) {
    String before =
        Parameters.of(request, kind.equals("rules") ? List.of("before") : List.of()).text("before");
    Node body = kind.equals("layers") ? readLayer(request) : bodies.read(request);
    Command command = new DefinitionCommand.Define(DefinitionKind.of(kind), name, body, before);
    return Reply.when(worlds.write(world, command), Reply::of);
  }

  private Node readLayer(HttpServletRequest request) {
    byte[] bytes = bodies.bytes(request);
    Object rows =
        GridText.read(
            bytes, Bodies.mediaType(request.getContentType()).getCharset(), bodies.limits());
    return rows != null ? Node.root(rows) : bodies.parse(bytes, request);
  }

  @DeleteMapping(KIND + "/{name}")
  DeferredResult<Reply> delete(
      @PathVariable String world,
      @PathVariable String kind,
      @PathVariable String name,
      HttpServletRequest request) {
    Parameters.of(request);
    return Reply.when(
        worlds.write(world, new DefinitionCommand.Undefine(DefinitionKind.of(kind), name)),
        Reply::noContent);
  }
}
