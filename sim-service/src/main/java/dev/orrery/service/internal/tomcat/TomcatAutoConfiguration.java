package dev.orrery.service.internal.tomcat;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.tomcat.TomcatWebServerFactory;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;

/**
 * Configures Tomcat to use the {@link LockSharingProtocol}, unless the application has chosen
 * another protocol.
 */
@AutoConfiguration
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnClass(TomcatServletWebServerFactory.class)
public final class TomcatAutoConfiguration {
  /** Installs the protocol, or disables Tomcat's processor cache if another protocol is in use. */
  @Bean
  public WebServerFactoryCustomizer<TomcatServletWebServerFactory> orreryProtocol() {
    return tomcat -> {
      if (tomcat.getProtocol().equals(TomcatWebServerFactory.DEFAULT_PROTOCOL)) {
        tomcat.setProtocol(LockSharingProtocol.class.getName());
      }
      tomcat.addConnectorCustomizers(
          connector -> {
            if (!(connector.getProtocolHandler() instanceof LockSharingProtocol)) {
              // Without the cache, a stream's objects are never reused for another request. Small
              // requests get about a
              // fifth slower.
              connector.setProperty("processorCache", "0");
            }
          });
    };
  }
}
