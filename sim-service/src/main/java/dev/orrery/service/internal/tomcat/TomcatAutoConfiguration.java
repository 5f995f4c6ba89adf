package dev.orrery.service.internal.tomcat;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.tomcat.TomcatWebServerFactory;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;

/** Has Tomcat use the {@link LockSharingProtocol}, unless an application has chosen another. */
@AutoConfiguration
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnClass(TomcatServletWebServerFactory.class)
public final class TomcatAutoConfiguration {
  /** The change to the server. */
  @Bean
  public WebServerFactoryCustomizer<TomcatServletWebServerFactory> orreryProtocol() {
    return tomcat -> {
      if (tomcat.getProtocol().equals(TomcatWebServerFactory.DEFAULT_PROTOCOL)) {
        tomcat.setProtocol(LockSharingProtocol.class.getName());
      }
      tomcat.addConnectorCustomizers(
          connector -> {
            if (!(connector.getProtocolHandler() instanceof LockSharingProtocol)) {
              // Then no other request can get the objects of a stream, though small requests get a
              // fifth slower.
              connector.setProperty("processorCache", "0");
            }
          });
    };
  }
}
