package dev.orrery.service.internal.http;

import static java.util.Objects.requireNonNull;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;

/** Converts exceptions from Orrery's own controllers into {@link Problem} responses. */
@ControllerAdvice(basePackages = "dev.orrery.service")
@Order(Ordered.HIGHEST_PRECEDENCE)
public final class ProblemAdvice {
  @ExceptionHandler
  Reply tell(Exception failure, HttpServletRequest request) {
    boolean wrapped = failure instanceof ServletException && failure.getCause() != null;
    return Reply.problem(wrapped ? requireNonNull(failure.getCause()) : failure, request);
  }

  /** Ignores a client that disconnected while waiting. The work that it requested continues. */
  @ExceptionHandler(AsyncRequestNotUsableException.class)
  void ignore(HttpServletResponse response) {}
}
