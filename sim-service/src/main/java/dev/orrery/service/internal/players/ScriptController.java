package dev.orrery.service.internal.players;

import dev.orrery.service.internal.http.Reply;
import org.springframework.core.io.ClassPathResource;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

/**
 * Serves the JavaScript client module for players, regardless of how the application serves its own
 * static files.
 */
@Controller
public final class ScriptController {
  ScriptController() {}

  @GetMapping("/orrery/player.js")
  Reply script() {
    return file("player.js", "text/javascript;charset=UTF-8");
  }

  @GetMapping("/orrery/player.d.ts")
  Reply types() {
    return file("player.d.ts", "text/plain;charset=UTF-8");
  }

  private static Reply file(String name, String type) {
    return Reply.bytes(
            200,
            type,
            out ->
                out.write(
                    new ClassPathResource(name, ScriptController.class).getContentAsByteArray()))
        .header("Cache-Control", "no-cache");
  }
}
