package dev.orrery.service.internal.access;

import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;

/**
 * Sends a {@link Problem} response from a filter or interceptor, before the request has reached a
 * controller.
 */
final class Refusals {
  private Refusals() {}

  static void send(
      HttpServletRequest request, HttpServletResponse response, Problem.Kind kind, String detail) {
    Reply.problem(new Problem(kind, detail)).render(null, request, response);
  }
}
