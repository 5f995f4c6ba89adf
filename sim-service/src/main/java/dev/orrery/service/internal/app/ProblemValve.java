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

/** Answers with a problem, not a page, when Tomcat refuses a request before any route sees it. */
final class ProblemValve extends ErrorReportValve {
  /** Valves report from the last to the first, so this one comes before Tomcat's own. */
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
      // There is nobody to tell.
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
