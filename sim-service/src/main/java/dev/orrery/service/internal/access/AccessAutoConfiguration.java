package dev.orrery.service.internal.access;

import dev.orrery.service.internal.http.Bodies;
import dev.orrery.service.internal.http.BodyIntake;
import dev.orrery.service.internal.http.RequestBudget;
import dev.orrery.service.internal.memory.MemoryAccount;
import jakarta.servlet.DispatcherType;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.boot.webmvc.autoconfigure.DispatcherServletPath;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ResourceLoader;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.web.DefaultSecurityFilterChain;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.servlet.handler.MappedInterceptor;

/**
 * Configures access control for Orrery's routes, without affecting the routes of an embedding
 * application.
 */
@AutoConfiguration
// Run last, so that Boot decides on its default security chain before it can see one of ours.
@AutoConfigureOrder(Ordered.LOWEST_PRECEDENCE)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@EnableConfigurationProperties(AccessProperties.class)
@Import(TicketController.class)
public final class AccessAutoConfiguration {
  AccessAutoConfiguration() {}

  @Bean
  static ExposureCheck orreryExposureCheck(Environment environment) {
    return new ExposureCheck(environment);
  }

  @Bean
  Routes orreryRoutes(
      ObjectProvider<DispatcherServletPath> servlet,
      ObjectProvider<WholeServer> wholeServer,
      AccessProperties access,
      Environment environment) {
    String prefix = servlet.getIfUnique(() -> () -> "/").getPrefix();
    return new Routes(
        prefix,
        healthPath(environment),
        wholeServer.getIfAvailable() != null,
        access.publicPaths());
  }

  @Bean
  Credentials orreryCredentials(
      AccessProperties access,
      Routes routes,
      ObjectProvider<JwtDecoder> own,
      Environment environment,
      ResourceLoader files) {
    JwtSettings jwt = JwtSettings.of(environment);
    return Credentials.of(
        access,
        jwt.areSet() ? own.getIfUnique(() -> jwt.decoder(files)) : null,
        routes.coverWholeServer());
  }

  @Bean
  FilterRegistrationBean<SecurityChain> orrerySecurityChain(
      AccessProperties access, Credentials credentials, Routes routes) {
    return SecurityChain.registration(access, credentials, routes);
  }

  @Bean
  FilterRegistrationBean<RequestBudget> orreryRequestBudget(
      MemoryAccount account, Routes routes, Environment environment) {
    var registration =
        new FilterRegistrationBean<>(
            new RequestBudget(account, routes::isOurs, serverThreads(environment)));
    registration.setOrder(SecurityChain.ORDER - 1);
    registration.setDispatcherTypes(DispatcherType.REQUEST);
    return registration;
  }

  @Bean
  BodyIntake orreryBodyIntake(Bodies bodies, Environment environment) {
    return new BodyIntake(bodies.limits().maxBytes(), serverThreads(environment));
  }

  @Bean
  MappedInterceptor orreryBodyInterceptor(BodyIntake intake) {
    return new MappedInterceptor(null, intake);
  }

  private static int serverThreads(Environment environment) {
    return environment.getProperty("server.tomcat.threads.max", Integer.class, 200);
  }

  static String healthPath(Environment environment) {
    String base = environment.getProperty("management.endpoints.web.base-path", "/actuator");
    String name = environment.getProperty("management.endpoints.web.path-mapping.health", "health");
    return ("/" + base + "/" + name).replaceAll("/+", "/");
  }

  @Bean
  MappedInterceptor orreryBackstop() {
    return new MappedInterceptor(null, new UncheckedRouteGuard());
  }

  /**
   * An empty chain that lets a request with one of our tokens or tickets bypass the application's
   * own security chains, which would not recognise it. All other requests still go through those
   * chains, so adding Orrery exposes nothing.
   */
  @Bean
  @Order(Ordered.HIGHEST_PRECEDENCE)
  @ConditionalOnBean(name = "springSecurityFilterChain")
  SecurityFilterChain orreryAdmittedChain() {
    return new DefaultSecurityFilterChain(CallerFilter::isOursToCheck);
  }

  /**
   * Masks every value that contains a token or the store's password, even if Actuator is configured
   * to show values.
   */
  @Bean
  SanitizingFunction orrerySecretSanitizer(AccessProperties access, Environment environment) {
    List<String> secrets =
        Stream.of(
                access.readTokens(),
                access.writeTokens(),
                List.of(environment.getProperty("orrery.store.password", "")))
            .flatMap(List::stream)
            .filter(secret -> !secret.isEmpty())
            .toList();
    return data ->
        secrets.stream().anyMatch(String.valueOf(data.getValue())::contains)
            ? data.withSanitizedValue()
            : data;
  }
}
