package dev.orrery.service.internal.access;

import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;

/** Answers with a problem where no route has been reached. */
final class Refusals {
  private Refusals() {}

  static void send(
      HttpServletRequest request, HttpServletResponse response, Problem.Kind kind, String detail) {
    Reply.problem(new Problem(kind, detail)).render(null, request, response);
  }
}
