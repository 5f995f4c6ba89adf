package dev.orrery.service.internal.app;

import dev.orrery.service.internal.http.Problem;
import dev.orrery.service.internal.http.Reply;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import org.springframework.web.HttpRequestMethodNotSupportedException;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.servlet.NoHandlerFoundException;
import org.springframework.web.servlet.resource.NoResourceFoundException;

/** Sends a {@link Problem} response when no route matches a request's path or method. */
@ControllerAdvice
final class UnknownRoutes {
  @ExceptionHandler({NoHandlerFoundException.class, NoResourceFoundException.class})
  Reply noRoute(HttpServletRequest request) {
    String advice =
        request.getRequestURI().endsWith("/") && request.getRequestURI().length() > 1
            ? "Leave out the slash at its end."
            : "Routes are under /api/worlds and /actuator.";
    return Reply.problem(new Problem(Problem.Kind.NOT_FOUND, "There is no such route. " + advice));
  }

  @ExceptionHandler
  Reply wrongMethod(HttpRequestMethodNotSupportedException e, HttpServletRequest request) {
    String advice =
        request.getRequestURI().matches(".*/rules/[^/]+") ? " To call a rule, add /run." : "";
    String allowed =
        String.join(
            ", ",
            new TreeSet<>(
                List.of(Objects.requireNonNullElse(e.getSupportedMethods(), new String[0]))));
    return Reply.problem(
            new Problem(
                Problem.Kind.METHOD_NOT_ALLOWED, "This route takes only " + allowed + "." + advice))
        .header("Allow", allowed);
  }
}
