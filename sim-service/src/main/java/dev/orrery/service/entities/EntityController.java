package dev.orrery.service.entities;

import dev.orrery.ecs.Entity;
import dev.orrery.service.commands.EntityCommand;
import dev.orrery.service.commands.EntityRead;
import dev.orrery.service.http.Bodies;
import dev.orrery.service.http.Parameters;
import dev.orrery.service.http.Reply;
import dev.orrery.service.worlds.Worlds;
import dev.orrery.spec.data.Node;
import dev.orrery.spec.model.EntitySpec;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.context.request.async.DeferredResult;

/** The routes of single entities, and the one that spawns them. */
@Controller
@RequestMapping("/api/worlds/{world}/entities")
public final class EntityController {
  private final Worlds worlds;
  private final Bodies bodies;

  EntityController(Worlds worlds, Bodies bodies) {
    this.worlds = worlds;
    this.bodies = bodies;
  }

  @PostMapping
  DeferredResult<Reply> spawn(@PathVariable String world, HttpServletRequest request) {
    boolean upsert = Parameters.of(request, "upsert").flag("upsert");
    Node body = bodies.read(request);
    List<EntitySpec> specs =
        body.isPresent() ? EntitySpec.parseAll(body) : List.of(EntitySpec.parse(body));
    String route = request.getContextPath() + "/api/worlds/" + world + "/entities/";
    return Reply.when(
        worlds.write(world, new EntityCommand.Spawn(specs, upsert)),
        outcome -> {
          Reply reply = Reply.of(outcome);
          return outcome.body() instanceof Map<?, ?> spawned
                  && spawned.get("ids") instanceof List<?> ids
                  && ids.size() == 1
              ? reply.header("Location", route + ((Entity) ids.get(0)).id())
              : reply;
        });
  }

  @GetMapping("/{entity}")
  DeferredResult<Reply> get(
      @PathVariable String world, @PathVariable String entity, HttpServletRequest request) {
    Parameters.of(request);
    return Reply.when(worlds.read(world, new EntityRead.OneEntity(entity)), Reply::ok);
  }

  @PatchMapping("/{entity}")
  DeferredResult<Reply> patch(
      @PathVariable String world, @PathVariable String entity, HttpServletRequest request) {
    Parameters.of(request);
    Node components = EntitySpec.parsePatch(bodies.read(request));
    return Reply.when(worlds.write(world, new EntityCommand.Patch(entity, components)), Reply::of);
  }

  @DeleteMapping("/{entity}")
  DeferredResult<Reply> despawn(
      @PathVariable String world, @PathVariable String entity, HttpServletRequest request) {
    boolean keepChildren = Parameters.of(request, "keepChildren").flag("keepChildren");
    return Reply.when(
        worlds.write(world, new EntityCommand.Despawn(entity, keepChildren)), Reply::noContent);
  }

  @GetMapping("/{entity}/components/{name}")
  DeferredResult<Reply> getComponent(
      @PathVariable String world,
      @PathVariable String entity,
      @PathVariable String name,
      HttpServletRequest request) {
    Parameters.of(request);
    return Reply.when(worlds.read(world, new EntityRead.OneComponent(entity, name)), Reply::of);
  }

  @PutMapping("/{entity}/components/{name}")
  DeferredResult<Reply> setComponent(
      @PathVariable String world,
      @PathVariable String entity,
      @PathVariable String name,
      HttpServletRequest request) {
    Parameters.of(request);
    return Reply.when(
        worlds.write(world, new EntityCommand.SetComponent(entity, name, bodies.read(request))),
        Reply::of);
  }

  @DeleteMapping("/{entity}/components/{name}")
  DeferredResult<Reply> removeComponent(
      @PathVariable String world,
      @PathVariable String entity,
      @PathVariable String name,
      HttpServletRequest request) {
    Parameters.of(request);
    return Reply.when(
        worlds.write(world, new EntityCommand.SetComponent(entity, name, Node.root(null))),
        Reply::noContent);
  }
}
