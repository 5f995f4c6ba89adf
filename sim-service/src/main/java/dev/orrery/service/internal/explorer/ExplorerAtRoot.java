package dev.orrery.service.internal.explorer;

import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

/**
 * Redirects {@code /} to the explorer. An embedding application can import this class to get the
 * redirect.
 */
@Controller
public final class ExplorerAtRoot {
  ExplorerAtRoot() {}

  @GetMapping("/")
  ResponseEntity<byte[]> get() {
    return ExplorerController.redirectToPage();
  }
}
