package dev.orrery.service.internal.streams;

import dev.orrery.ecs.Change;
import dev.orrery.service.internal.commands.MeasureRead;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.worlds.LocalWorlds;
import dev.orrery.service.internal.worlds.RunningWorld;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;

/** The routes of the events and frames streams. */
@Controller
public final class StreamController {
  private static final int DEFAULT_FRAME_LIMIT = 100_000;
  private static final int MAX_FRAME_LIMIT = 1_000_000;
  private static final double DEFAULT_FPS = 20;
  private static final double MAX_FPS = 240;
  private static final List<String> OBSERVABLE = List.of("add", "change", "remove", "emit");

  private final LocalWorlds worlds;
  private final Streams streams;

  StreamController(LocalWorlds worlds, Streams streams) {
    this.worlds = worlds;
    this.streams = streams;
  }

  /** Taking the response tells Spring that the stream answers for itself. */
  @GetMapping("/api/worlds/{world}/events")
  void events(@PathVariable String world, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Parameters parameters =
        Parameters.of(
            request, Parameters.FILTER, "select", "observe", "initial", "lastEventId", "ticket");
    List<String> observed = parameters.choices("observe", OBSERVABLE);
    Set<Change.Kind> kinds = EnumSet.allOf(Change.Kind.class);
    kinds.removeIf(kind -> !observed.contains(kind.name().toLowerCase(Locale.ROOT)));
    Topic topic =
        new Topic(parameters.filter(), parameters.list("select"), kinds, observed.contains("emit"));
    String lastEventId =
        Stream.of(request.getHeader("Last-Event-ID"), parameters.text("lastEventId"))
            .filter(id -> id != null && !id.isBlank())
            .findFirst()
            .orElse(null);
    RunningWorld running = worlds.get(world);
    boolean initial = parameters.flag("initial");
    open(
        request,
        response,
        () -> new Subscriber(streams, running, topic, initial, lastEventId, request));
  }

  @GetMapping("/api/worlds/{world}/frames")
  void frames(@PathVariable String world, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Parameters parameters =
        Parameters.of(request, Parameters.FILTER, "column", "fps", "limit", "ticket");
    int limit = (int) parameters.whole("limit", DEFAULT_FRAME_LIMIT, 0, MAX_FRAME_LIMIT);
    MeasureRead.Frame frame =
        new MeasureRead.Frame(parameters.filter(), parameters.expressions("column"), limit);
    long periodNanos =
        (long) Math.min(1e9 / parameters.positive("fps", DEFAULT_FPS, MAX_FPS), 1e15);
    RunningWorld running = worlds.get(world);
    open(request, response, () -> new Viewer(streams, running, frame, periodNanos, request));
  }

  private void open(HttpServletRequest request, HttpServletResponse response, Streams.Opener opener)
      throws IOException {
    if (request.getMethod().equals("HEAD")) {
      response.setContentType("text/event-stream");
    } else {
      streams.open(opener);
    }
  }
}
