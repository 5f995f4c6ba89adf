package dev.orrery.service.internal.access;

import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.Parameters;
import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PostMapping;

/** The controller that issues a stream {@link Ticket} in exchange for a token. */
@Controller
final class TicketController {
  /**
   * Signs tickets when no tokens are configured. Streams then ignore tickets, but a page can use
   * the same code either way.
   */
  private static final Token NONE = new Token("no token", false);

  private final Bodies bodies;
  private final Credentials credentials;

  TicketController(Bodies bodies, Credentials credentials) {
    this.credentials = credentials;
    this.bodies = bodies;
  }

  @PostMapping(Routes.TICKETS)
  Reply issue(HttpServletRequest request) {
    Parameters.of(request);
    Node body = bodies.read(request).allowing("a request for a ticket", List.of("world"));
    Token borne = CallerFilter.tokenOf(request);
    if (borne == null && credentials.required()) {
      throw new Problem(
          Problem.Kind.FORBIDDEN,
          "A ticket is signed with a token, and a JWT is none. Read the stream with fetch, and send the JWT in its header.");
    }
    Token token = Objects.requireNonNullElse(borne, NONE);
    Ticket ticket = Ticket.issue(token, body.get("world").name(), Instant.now());
    return Reply.ok(
            Json.object("ticket", ticket.text(), "expiresAt", ticket.expiresAt().toString()))
        .header("Cache-Control", "no-store");
  }
}
