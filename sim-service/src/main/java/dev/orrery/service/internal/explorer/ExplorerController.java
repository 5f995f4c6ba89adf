package dev.orrery.service.internal.explorer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.service.internal.http.Problem;
import java.io.IOException;
import java.net.URI;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;

/**
 * Serves the explorer's static files under {@code /explorer/}, without claiming any other path of
 * an embedding application.
 */
@Controller
public final class ExplorerController {
  private static final String FOLDER = "dev/orrery/explorer";
  private static final String PAGE = "/index.html";
  private static final Pattern FILE = Pattern.compile("(?:/\\w[\\w.-]*+){1,12}");
  private static final Pattern IMPORT_MAP =
      Pattern.compile("(?s)<script type=\"importmap\">(.*?)</script>");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html;charset=UTF-8",
          "js", "text/javascript;charset=UTF-8",
          "css", "text/css;charset=UTF-8",
          "svg", "image/svg+xml",
          "webp", "image/webp");

  private final String policy;

  ExplorerController() throws IOException {
    // An import map must be inline, so the content security policy allows it by its hash. A browser
    // computes that hash
    // after converting CRLF to LF.
    Resource page = file(PAGE);
    Matcher map = IMPORT_MAP.matcher(page.exists() ? page.getContentAsString(UTF_8) : "");
    String inline = map.find() ? map.group(1).replace("\r\n", "\n") : "";
    policy =
        String.join(
            "; ",
            "default-src 'none'",
            "script-src 'self' 'sha256-" + digest(inline.getBytes(UTF_8)) + "'",
            "style-src 'self'",
            "img-src 'self'",
            "connect-src 'self'",
            "base-uri 'none'",
            "form-action 'none'",
            "frame-ancestors 'none'",
            "require-trusted-types-for 'script'",
            "trusted-types stage");
  }

  /**
   * Redirects to the explorer by a relative URL, which still works behind a proxy that adds a
   * prefix.
   */
  static ResponseEntity<byte[]> redirectToPage() {
    return ResponseEntity.status(HttpStatus.FOUND).location(URI.create("explorer/")).build();
  }

  @GetMapping("/explorer/{*path}")
  ResponseEntity<byte[]> get(@PathVariable String path) throws IOException {
    if (path.isEmpty()) {
      return redirectToPage();
    }
    String name = path.equals("/") ? PAGE : path;
    String type = TYPES.get(name.substring(name.lastIndexOf('.') + 1));
    if (type == null || !FILE.matcher(name).matches() || !file(name).isReadable()) {
      throw new Problem(Problem.Kind.NOT_FOUND, "The explorer has no such file. Open /explorer/.");
    }
    byte[] content = file(name).getContentAsByteArray();
    return ResponseEntity.ok()
        .contentType(MediaType.parseMediaType(type))
        .cacheControl(CacheControl.noCache())
        .eTag(digest(content))
        .header("Content-Security-Policy", policy)
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "no-referrer")
        .body(content);
  }

  private static Resource file(String path) {
    return new ClassPathResource(FOLDER + path, ExplorerController.class.getClassLoader());
  }

  private static String digest(byte[] content) {
    try {
      return Base64.getEncoder()
          .encodeToString(MessageDigest.getInstance("SHA-256").digest(content));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JDK has SHA-256", e);
    }
  }
}
