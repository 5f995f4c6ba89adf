package dev.orrery.service.internal.app;

import dev.orrery.service.internal.http.Problem;
import java.io.IOException;
import java.io.Writer;
import org.apache.catalina.Lifecycle;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.core.StandardHost;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;

/**
 * A Tomcat valve that sends a {@link Problem} instead of an HTML error page when Tomcat rejects a
 * request before it reaches a controller.
 */
final class ProblemValve extends ErrorReportValve {
  /**
   * Adds the valve after the host has started. Valves report errors from last to first, so this one
   * then runs before Tomcat's own.
   */
  static void install(StandardHost host) {
    host.addLifecycleListener(
        event -> {
          if (event.getType().equals(Lifecycle.AFTER_START_EVENT)) {
            host.getPipeline().addValve(new ProblemValve());
          }
        });
  }

  @Override
  protected void report(Request request, Response response, @Nullable Throwable failure) {
    Problem problem = problemOf(response.getStatus());
    if (problem == null || response.getContentWritten() > 0 || !response.setErrorReported()) {
      return;
    }
    try {
      problem.writeHead(response);
      Writer out = response.getReporter();
      if (out != null) {
        out.write(problem.toJson());
        response.finishResponse();
      }
    } catch (IOException clientLeft) {
      // The client has disconnected.
    }
  }

  private static @Nullable Problem problemOf(int status) {
    return switch (status) {
      case 400 ->
          new Problem(
              Problem.Kind.BAD_REQUEST,
              "The request line or a header is malformed or too long. In the URL, percent-encode"
                  + " spaces, percent signs and all but ASCII; with curl, use -G --data-urlencode.");
      case 500 -> Problem.internal();
      default -> null;
    };
  }
}
