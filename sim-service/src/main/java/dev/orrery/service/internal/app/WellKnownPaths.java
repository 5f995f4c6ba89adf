package dev.orrery.service.internal.app;

import dev.orrery.service.internal.http.Reply;
import dev.orrery.service.internal.openapi.DocumentController;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

/**
 * Serves the OpenAPI document and Swagger UI at their conventional paths. Only the stand-alone
 * service does this, since in an embedding application those paths belong to the application.
 */
@Controller
final class WellKnownPaths {
  private final DocumentController documents;

  WellKnownPaths(DocumentController documents) {
    this.documents = documents;
  }

  @GetMapping("/v3/api-docs")
  Reply openApi(HttpServletRequest request) {
    return documents.openApi(request);
  }

  @GetMapping("/swagger-ui.html")
  void swaggerUi(HttpServletResponse response) {
    redirect(response, "orrery/swagger-ui/index.html");
  }

  /**
   * Redirects to a relative URL, which still works behind a proxy that changes the host or the
   * path.
   */
  private static void redirect(HttpServletResponse response, String target) {
    response.setStatus(HttpServletResponse.SC_FOUND);
    response.setHeader("Location", target);
  }
}
