package dev.orrery.service.internal.rules;

import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.spec.internal.data.Json;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;

/** The controller that lists and serves the example world specs. */
@Controller
@RequestMapping("/api/examples")
public final class ExampleController {
  private final Examples examples;

  ExampleController(Examples examples) {
    this.examples = examples;
  }

  @GetMapping
  Reply list(HttpServletRequest request) {
    Parameters.of(request);
    List<?> all =
        examples.all().stream()
            .map(one -> Json.object("name", one.name(), "description", one.description()))
            .toList();
    return Reply.ok(Json.object("examples", all));
  }

  @GetMapping("/{name}")
  Reply get(@PathVariable String name, HttpServletRequest request) {
    Parameters.of(request);
    return Reply.yaml(examples.get(name).yaml());
  }
}
