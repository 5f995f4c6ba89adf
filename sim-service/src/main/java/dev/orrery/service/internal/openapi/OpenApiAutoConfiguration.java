package dev.orrery.service.internal.openapi;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Import;

/**
 * Registers the OpenAPI and schema routes under {@code /orrery}, where they do not clash with those
 * of an embedding application.
 */
@AutoConfiguration
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@Import(DocumentController.class)
public final class OpenApiAutoConfiguration {
  OpenApiAutoConfiguration() {}
}
