package dev.orrery.service.internal.openapi;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Import;

/** Serves the documents under {@code /orrery}, clear of those of an application around them. */
@AutoConfiguration
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@Import(DocumentController.class)
public final class OpenApiAutoConfiguration {
  OpenApiAutoConfiguration() {}
}
