package dev.orrery.service.internal.structure;

import static java.util.Objects.requireNonNull;

import dev.orrery.graph.JoinMode;
import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.past.ReadDispatcher;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.GraphCommand;
import dev.orrery.spec.internal.commands.GraphRead;
import dev.orrery.spec.internal.commands.RelationKey;
import dev.orrery.spec.internal.model.EntitySpec;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.context.request.async.DeferredResult;

/**
 * The controller for graphs and their relations. Listing a graph's relations is an entity query, so
 * {@code QueryController} handles that.
 */
@Controller
@RequestMapping("/api/worlds/{world}/graphs")
public final class GraphController {
  private static final String PAIR = "/{graph}/relations/{start}/{end}";

  private final Worlds worlds;
  private final ReadDispatcher reads;
  private final Bodies bodies;

  GraphController(Worlds worlds, ReadDispatcher reads, Bodies bodies) {
    this.reads = reads;
    this.worlds = worlds;
    this.bodies = bodies;
  }

  @GetMapping
  DeferredResult<Reply> graphs(@PathVariable String world, HttpServletRequest request) {
    return Reply.when(reads.answer(world, new GraphRead.Graphs(), request), Reply::ok);
  }

  @GetMapping(PAIR)
  DeferredResult<Reply> get(@PathVariable Map<String, String> path, HttpServletRequest request) {
    return Reply.when(
        reads.answer(world(path), new GraphRead.OneRelation(pair(path)), request), Reply::ok);
  }

  @PutMapping(PAIR)
  DeferredResult<Reply> relate(@PathVariable Map<String, String> path, HttpServletRequest request) {
    Parameters.of(request);
    Command command =
        new GraphCommand.Relate(pair(path), EntitySpec.parsePatch(bodies.readOptional(request)));
    return Reply.when(worlds.write(world(path), command), Reply::of);
  }

  @DeleteMapping(PAIR)
  DeferredResult<Reply> unrelate(
      @PathVariable Map<String, String> path, HttpServletRequest request) {
    Parameters.of(request);
    return Reply.when(
        worlds.write(world(path), new GraphCommand.Unrelate(pair(path))), Reply::noContent);
  }

  @GetMapping("/{graph}/join")
  DeferredResult<Reply> join(
      @PathVariable String world, @PathVariable String graph, HttpServletRequest request) {
    Parameters parameters =
        Parameters.of(request, Parameters.FILTER, "tick", "mode", "nodeWith", "limit", "after");
    String mode =
        Objects.requireNonNullElse(
            parameters.choice("mode", List.of("start", "end", "all")), "all");
    GraphRead read =
        new GraphRead.Joined(
            graph,
            JoinMode.valueOf(mode.toUpperCase(Locale.ROOT)),
            parameters.filter(),
            parameters.names("nodeWith"),
            parameters.after(),
            parameters.limit());
    return Reply.when(reads.answer(world, read, parameters, request), Reply::ok);
  }

  private static String world(Map<String, String> path) {
    return requireNonNull(path.get("world"));
  }

  private static RelationKey pair(Map<String, String> path) {
    return new RelationKey(
        requireNonNull(path.get("graph")),
        requireNonNull(path.get("start")),
        requireNonNull(path.get("end")));
  }
}
