package dev.orrery.service.internal.access;

import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PostMapping;

/** The route that trades a token for a ticket. */
@Controller
final class TicketController {
  /** Without tokens no stream looks at a ticket, but a page need not know that. */
  private static final Token NONE = new Token("no token", false);

  private final Bodies bodies;

  TicketController(Bodies bodies) {
    this.bodies = bodies;
  }

  @PostMapping(Routes.TICKETS)
  Reply issue(HttpServletRequest request) {
    Parameters.of(request);
    Node body = bodies.read(request).allowing("a request for a ticket", List.of("world"));
    Token token = Objects.requireNonNullElse(CallerFilter.tokenOf(request), NONE);
    Ticket ticket = Ticket.issue(token, body.get("world").name(), Instant.now());
    return Reply.ok(
            Json.object("ticket", ticket.text(), "expiresAt", ticket.expiresAt().toString()))
        .header("Cache-Control", "no-store");
  }
}
