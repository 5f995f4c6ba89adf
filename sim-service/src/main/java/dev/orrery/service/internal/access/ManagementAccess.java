package dev.orrery.service.internal.access;

import java.util.List;
import org.springframework.boot.actuate.autoconfigure.web.ManagementContextConfiguration;
import org.springframework.boot.actuate.autoconfigure.web.ManagementContextType;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/**
 * Secures Actuator when it runs on a separate management port, where the filters of the main port
 * do not apply.
 */
@ManagementContextConfiguration(value = ManagementContextType.CHILD, proxyBeanMethods = false)
@ConditionalOnBean(WholeServer.class)
public final class ManagementAccess {
  ManagementAccess() {}

  @Bean
  FilterRegistrationBean<SecurityChain> orreryManagementSecurityChain(
      AccessProperties access, Credentials credentials, Environment environment) {
    String health = AccessAutoConfiguration.healthPath(environment);
    return SecurityChain.registration(access, credentials, new Routes("", health, true, List.of()));
  }
}
