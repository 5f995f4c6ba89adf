package dev.orrery.service.internal.app;

import dev.orrery.service.internal.access.WholeServer;
import dev.orrery.service.internal.explorer.ExplorerAtRoot;
import java.util.List;
import java.util.stream.Stream;
import org.apache.catalina.core.StandardHost;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.boot.webmvc.autoconfigure.WebMvcRegistrations;
import org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** The main class of the stand-alone service. */
@SpringBootConfiguration(proxyBeanMethods = false)
// Boot's error page would try to write JSON into every stream whose client has disconnected.
@EnableAutoConfiguration(exclude = ErrorMvcAutoConfiguration.class)
@Import({UnknownRoutes.class, WellKnownPaths.class, ExplorerAtRoot.class, WholeServer.class})
public final class OrreryApplication {
  private static final Logger log = LoggerFactory.getLogger(OrreryApplication.class);

  private static final String USAGE =
      """
    Usage: java -jar sim-service-exec.jar [--property=value]...

    Runs Orrery's service until it is stopped. The explorer is at http://localhost:8080.

      --server.port=8080                  the port; 0 takes a free one
      --server.address=127.0.0.1          the address. Any other needs tokens
      --orrery.access.write-tokens=TOKEN  asks every client for a token
      --orrery.store.directory=data       the folder in which worlds are kept
      --orrery.store.enabled=false        keeps nothing
      --spring.datasource.url=URL         keeps worlds in PostgreSQL

    docs/operations.md has all properties. To run a model without a server, use the command orrery.
    """;

  OrreryApplication() {}

  /** Starts the service. */
  public static void main(String[] args) {
    if (Stream.of(args).anyMatch(List.of("--help", "-h")::contains)) {
      System.out.print(USAGE);
    } else {
      builder().run(args);
    }
  }

  /** Returns a builder for the application, with its default properties set. */
  public static SpringApplicationBuilder builder() {
    // The defaults are not in application.properties, which an application that embeds this jar
    // would pick up.
    return new SpringApplicationBuilder(OrreryApplication.class)
        .properties(
            "spring.config.import=classpath:dev/orrery/service/internal/app/defaults.properties");
  }

  @Bean
  WebServerFactoryCustomizer<TomcatServletWebServerFactory> orreryTomcat() {
    return tomcat -> {

      // curl sends every body as a form by default, which Tomcat would consume as parameters.
      tomcat.addConnectorCustomizers(connector -> connector.setParseBodyMethods(""));
      tomcat.addContextCustomizers(
          context -> ProblemValve.install((StandardHost) context.getParent()));
    };
  }

  @Bean
  WebMvcRegistrations orreryRouteTable() {
    return new WebMvcRegistrations() {
      @Override
      public RequestMappingHandlerMapping getRequestMappingHandlerMapping() {
        return new RouteTable();
      }
    };
  }

  @EventListener
  void announce(ApplicationReadyEvent event) {
    Environment settings = event.getApplicationContext().getEnvironment();
    log.info(
        "Orrery is ready at http://{}:{}/",
        settings.getProperty("server.address"),
        settings.getProperty("local.server.port"));
  }
}
