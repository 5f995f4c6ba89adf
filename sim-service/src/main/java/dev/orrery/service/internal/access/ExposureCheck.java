package dev.orrery.service.internal.access;

import java.net.InetAddress;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.actuate.autoconfigure.web.server.ManagementPortType;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.env.Environment;

/**
 * Fails start-up, before any port is bound, if the worlds would be reachable from the network
 * without authentication.
 */
final class ExposureCheck implements BeanFactoryPostProcessor {
  private static final Logger log = LoggerFactory.getLogger(ExposureCheck.class);
  private static final int SOUND_TOKEN_LENGTH = 16;

  private final Environment environment;

  ExposureCheck(Environment environment) {
    this.environment = environment;
  }

  @Override
  public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
    Binder settings = Binder.get(environment);
    AccessProperties access =
        settings.bindOrCreate(AccessProperties.PREFIX, AccessProperties.class);
    if (Stream.concat(access.readTokens().stream(), access.writeTokens().stream())
        .anyMatch(token -> token.length() < SOUND_TOKEN_LENGTH)) {
      log.warn(
          "A token has fewer than {} characters, and could be guessed. Make one with: openssl rand -hex 32",
          SOUND_TOKEN_LENGTH);
    }
    boolean wholeServer = beans.getBeanNamesForType(WholeServer.class, false, false).length > 0;
    if (access.hasTokens()
        || access.open()
        || (wholeServer && JwtSettings.of(environment).areSet())) {
      return;
    }
    requireLoopback(settings, "server.address");
    if (wholeServer && ManagementPortType.get(environment) == ManagementPortType.DIFFERENT) {
      requireLoopback(settings, "management.server.address");
    }
  }

  private static void requireLoopback(Binder settings, String setting) {
    InetAddress address = settings.bind(setting, InetAddress.class).orElse(null);
    if (address == null || !address.isLoopbackAddress()) {
      throw new FailureAnalyzedException(
          "Orrery has no tokens, and other machines could reach it: %s is %s."
              .formatted(setting, address == null ? "not set" : address.getHostAddress()),
          """
          Do one of these:
            - Set orrery.access.write-tokens (or ORRERY_ACCESS_WRITETOKENS). Make a token with: openssl rand -hex 32
            - Set %s=127.0.0.1, to serve this machine alone.
            - Set orrery.access.open=true, if a firewall, a proxy or your application's own security guards it."""
              .formatted(setting));
    }
  }
}
