package dev.orrery.service.internal.streams;

import dev.orrery.ecs.Change;
import dev.orrery.service.internal.http.FrameParameters;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.worlds.WorldRegistry;
import dev.orrery.spec.internal.commands.MeasureRead;
import jakarta.servlet.http.HttpServletRequest;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;

/** The controller that opens a world's events and frames streams. */
@Controller
public final class StreamController {

  private static final double DEFAULT_FPS = 20;
  private static final double MAX_FPS = 240;

  private static final List<String> OBSERVABLE = List.of("add", "change", "remove", "emit");

  private final WorldRegistry worlds;
  private final Streams streams;

  StreamController(WorldRegistry worlds, Streams streams) {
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
    Parameters parameters = Parameters.of(request, FrameParameters.NAMES, "fps", "ticket");
    MeasureRead.Frame frame = FrameParameters.read(parameters);
    long periodNanos =
        (long) Math.min(1e9 / parameters.positive("fps", DEFAULT_FPS, MAX_FPS), 1e15);
    return open(
        world, (running, opened) -> new FrameClient(streams, running, frame, periodNanos, opened));
  }

  private Object open(String world, Streams.Opener opener) {
    return streams.open(worlds.get(world), running -> opener);
  }
}
