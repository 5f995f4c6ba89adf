package dev.orrery.service.internal.access;

import java.util.List;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.diagnostics.FailureAnalyzedException;

/**
 * The access control settings under {@code orrery.access}.
 *
 * @param readTokens Bearer tokens that may read.
 * @param writeTokens Bearer tokens that may read and write.
 * @param open Whether to start without tokens on an address other than loopback.
 * @param allowedHosts Names beside loopback by which a service without tokens may be called, such
 *     as sim.example.com or *.example.com.
 * @param allowedOrigins Sites whose pages may call the service, such as https://app.example.com.
 * @param publicPaths Files of your own that anybody may read, such as /index.html or /game/**.
 */
@ConfigurationProperties(AccessProperties.PREFIX)
public record AccessProperties(
    @DefaultValue List<String> readTokens,
    @DefaultValue List<String> writeTokens,
    @DefaultValue("false") boolean open,
    @DefaultValue List<String> allowedHosts,
    @DefaultValue List<String> allowedOrigins,
    @DefaultValue List<String> publicPaths) {
  static final String PREFIX = "orrery.access";

  private static final Pattern TOKEN = Pattern.compile("[!-~]+");
  private static final Pattern HOST =
      Pattern.compile("\\*|((\\*\\.)?[\\w.-]+|\\[[0-9A-Fa-f:.]+])(:[0-9]+)?");
  private static final Pattern PATH = Pattern.compile("(/[\\w.-]+)+(/\\*\\*)?");
  private static final Pattern ORIGIN = Pattern.compile("\\*|[a-z][a-z0-9+.-]*://[^/\\s]+/?");

  /** Rejects tokens, hosts, origins and paths that no request could match. */
  public AccessProperties {
    checkTokens("read-tokens", readTokens);
    checkTokens("write-tokens", writeTokens);
    check(
        "public-paths",
        publicPaths,
        PATH,
        "a file such as /index.html, or a folder such as /game/**");
    check("allowed-hosts", allowedHosts, HOST, "a name with no scheme, such as sim.example.com");
    check(
        "allowed-origins",
        allowedOrigins,
        ORIGIN,
        "a scheme and a host with no path, such as http://localhost:5173");
  }

  boolean hasTokens() {
    return !readTokens.isEmpty() || !writeTokens.isEmpty();
  }

  private static void checkTokens(String setting, List<String> tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      String which = "Token %d of %s.%s".formatted(i + 1, PREFIX, setting);
      // Boot leaves an unresolved placeholder as it is, and that literal text would become the
      // token.
      if (tokens.get(i).contains("${")) {
        throw new FailureAnalyzedException(
            which + " names a variable that is not set.", "Set the variable, or take it out.");
      }
      if (!TOKEN.matcher(tokens.get(i)).matches()) {
        throw new FailureAnalyzedException(
            which + " is empty, or has a space or a character outside ASCII.",
            "Separate tokens by commas. Make one with: openssl rand -hex 32");
      }
    }
  }

  private static void check(String setting, List<String> values, Pattern form, String example) {
    for (String value : values) {
      if (!form.matcher(value).matches()) {
        throw new FailureAnalyzedException(
            "%s.%s has '%s', which no request can match.".formatted(PREFIX, setting, value),
            "Write " + example + ".");
      }
    }
  }

  @Override
  public String toString() {
    return "AccessProperties[%d read tokens, %d write tokens, open=%s, hosts=%s, origins=%s]"
        .formatted(readTokens.size(), writeTokens.size(), open, allowedHosts, allowedOrigins);
  }
}
