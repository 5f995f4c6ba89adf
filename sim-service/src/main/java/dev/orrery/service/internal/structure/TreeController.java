package dev.orrery.service.internal.structure;

import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.past.ReadDispatcher;
import dev.orrery.service.internal.worlds.Worlds;
import dev.orrery.spec.internal.commands.TreeCommand;
import dev.orrery.spec.internal.commands.TreeRead;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Set;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.context.request.async.DeferredResult;

/** The controller that reads and edits the parent-child hierarchy of entities. */
@Controller
@RequestMapping("/api/worlds/{world}")
public final class TreeController {
  private final Worlds worlds;
  private final ReadDispatcher reads;

  TreeController(Worlds worlds, ReadDispatcher reads) {
    this.reads = reads;
    this.worlds = worlds;
  }

  @GetMapping("/entities/{entity}/hierarchy")
  DeferredResult<Reply> place(
      @PathVariable String world, @PathVariable String entity, HttpServletRequest request) {
    return Reply.when(reads.answer(world, new TreeRead.Place(entity), request), Reply::ok);
  }

  @GetMapping("/entities/{entity}/children")
  DeferredResult<Reply> children(
      @PathVariable String world, @PathVariable String entity, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, "tick", "recursive", "name", "with");
    TreeRead read =
        new TreeRead.Children(
            entity,
            parameters.flag("recursive"),
            parameters.text("name"),
            parameters.names("with"));
    return Reply.when(reads.answer(world, read, parameters, request), Reply::ok);
  }

  @PutMapping("/entities/{entity}/children/{child}")
  DeferredResult<Reply> insert(
      @PathVariable String world,
      @PathVariable String entity,
      @PathVariable String child,
      HttpServletRequest request) {
    int index = (int) Parameters.of(request, "index").whole("index", -1, -1, Integer.MAX_VALUE);
    return Reply.when(worlds.write(world, new TreeCommand.Insert(entity, child, index)), Reply::of);
  }

  @DeleteMapping("/entities/{entity}/children/{child}")
  DeferredResult<Reply> detach(
      @PathVariable String world,
      @PathVariable String entity,
      @PathVariable String child,
      HttpServletRequest request) {
    Parameters.of(request);
    return Reply.when(worlds.write(world, new TreeCommand.Detach(entity, child)), Reply::noContent);
  }

  @DeleteMapping("/entities/{entity}/children")
  DeferredResult<Reply> detachAll(
      @PathVariable String world, @PathVariable String entity, HttpServletRequest request) {
    Parameters.of(request);
    return Reply.when(worlds.write(world, new TreeCommand.DetachAll(entity)), Reply::noContent);
  }

  @GetMapping("/tree")
  DeferredResult<Reply> tree(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, "tick", "expanded", "offset", "limit");
    int offset = (int) parameters.whole("offset", 0, 0, Integer.MAX_VALUE);
    TreeRead read =
        new TreeRead.Rows(Set.copyOf(parameters.names("expanded")), offset, parameters.limit());
    return Reply.when(reads.answer(world, read, parameters, request), Reply::ok);
  }
}
