package dev.orrery.service.internal.explorer;

import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

/** Leads from {@code /} to the explorer. An application that wants that imports it. */
@Controller
public final class ExplorerAtRoot {
  ExplorerAtRoot() {}

  @GetMapping("/")
  ResponseEntity<byte[]> get() {
    return ExplorerController.redirectToPage();
  }
}
