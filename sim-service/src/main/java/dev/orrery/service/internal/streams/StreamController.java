package dev.orrery.service.internal.streams;

import dev.orrery.ecs.Change;
import dev.orrery.service.internal.commands.MeasureRead;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.past.Reads;
import dev.orrery.service.internal.worlds.WorldRegistry;
import jakarta.servlet.http.HttpServletRequest;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.context.request.async.DeferredResult;

/** The routes of the events and frames streams, and of a single frame. */
@Controller
public final class StreamController {
  private static final int DEFAULT_FRAME_LIMIT = 100_000;
  private static final int MAX_FRAME_LIMIT = 1_000_000;
  private static final double DEFAULT_FPS = 20;
  private static final double MAX_FPS = 240;

  private static final List<String> OBSERVABLE = List.of("add", "change", "remove", "emit");

  private static final List<String> FRAME =
      Stream.concat(
              Parameters.FILTER.stream(), Stream.of("column", "layer", "shades", "ground", "limit"))
          .toList();

  private final WorldRegistry worlds;
  private final Streams streams;
  private final Reads reads;

  StreamController(WorldRegistry worlds, Streams streams, Reads reads) {
    this.reads = reads;
    this.worlds = worlds;
    this.streams = streams;
  }

  @GetMapping("/api/worlds/{world}/events")
  Object events(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters =
        Parameters.of(
            request,
            Parameters.FILTER,
            "select",
            "observe",
            "event",
            "old",
            "initial",
            "lastEventId",
            "ticket");
    List<String> observed = parameters.choices("observe", OBSERVABLE);
    Set<Change.Kind> kinds = EnumSet.allOf(Change.Kind.class);
    kinds.removeIf(kind -> !observed.contains(kind.name().toLowerCase(Locale.ROOT)));
    List<String> named = parameters.names("event");
    Set<String> events =
        !observed.contains("emit") ? Set.of() : named.isEmpty() ? null : Set.copyOf(named);
    boolean old = parameters.text("old") == null || parameters.flag("old");
    Topic topic = new Topic(parameters.filter(), parameters.list("select"), kinds, events, old);
    String lastEventId =
        Stream.of(request.getHeader("Last-Event-ID"), parameters.text("lastEventId"))
            .filter(id -> id != null && !id.isBlank())
            .findFirst()
            .orElse(null);
    boolean initial = parameters.flag("initial");
    return open(
        world,
        (running, opened) -> new Subscriber(streams, running, topic, initial, lastEventId, opened));
  }

  @GetMapping("/api/worlds/{world}/frames")
  Object frames(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, FRAME, "fps", "ticket");
    MeasureRead.Frame frame = frameIn(parameters);
    long periodNanos =
        (long) Math.min(1e9 / parameters.positive("fps", DEFAULT_FPS, MAX_FPS), 1e15);
    return open(
        world, (running, opened) -> new Viewer(streams, running, frame, periodNanos, opened));
  }

  @GetMapping("/api/worlds/{world}/frame")
  DeferredResult<Reply> frame(@PathVariable String world, HttpServletRequest request) {
    Parameters parameters = Parameters.of(request, FRAME, "tick");
    return Reply.when(reads.answer(world, frameIn(parameters), parameters, request), Reply::ok);
  }

  private static MeasureRead.Frame frameIn(Parameters parameters) {
    return new MeasureRead.Frame(
        parameters.filter(),
        parameters.expressions("column"),
        (int) parameters.whole("limit", DEFAULT_FRAME_LIMIT, 0, MAX_FRAME_LIMIT),
        parameters.names("layer"),
        parameters.text("shades"),
        parameters.expression("ground"));
  }

  private Object open(String world, Streams.Opener opener) {
    return streams.open(worlds.get(world), running -> opener);
  }
}
