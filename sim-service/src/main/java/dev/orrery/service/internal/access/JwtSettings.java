package dev.orrery.service.internal.access;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ResourceLoader;
import org.springframework.security.converter.RsaKeyConverters;
import org.springframework.security.oauth2.core.DelegatingOAuth2TokenValidator;
import org.springframework.security.oauth2.core.OAuth2TokenValidator;
import org.springframework.security.oauth2.jose.jws.SignatureAlgorithm;
import org.springframework.security.oauth2.jwt.Jwt;
import org.springframework.security.oauth2.jwt.JwtClaimNames;
import org.springframework.security.oauth2.jwt.JwtClaimValidator;
import org.springframework.security.oauth2.jwt.JwtDecoder;
import org.springframework.security.oauth2.jwt.JwtValidators;
import org.springframework.security.oauth2.jwt.NimbusJwtDecoder;
import org.springframework.security.oauth2.jwt.SupplierJwtDecoder;
import org.springframework.util.StringUtils;

/**
 * Spring Boot's resource-server settings for validating JWTs. They are bound here because Boot's
 * own module for them would also secure every route of an embedding application.
 */
record JwtSettings(
    @Nullable String issuerUri,
    @Nullable String jwkSetUri,
    @Nullable String publicKeyLocation,
    @DefaultValue List<String> audiences,
    @DefaultValue("RS256") List<SignatureAlgorithm> jwsAlgorithms) {
  private static final String PREFIX = "spring.security.oauth2.resourceserver.jwt";

  static JwtSettings of(Environment environment) {
    return Binder.get(environment).bindOrCreate(PREFIX, JwtSettings.class);
  }

  boolean areSet() {
    return Stream.of(issuerUri, jwkSetUri, publicKeyLocation).anyMatch(StringUtils::hasText);
  }

  /**
   * Builds the decoder. An issuer's keys are fetched when the first JWT arrives, so start-up does
   * not wait for them.
   */
  JwtDecoder decoder(ResourceLoader files) {
    if (StringUtils.hasText(jwkSetUri)) {
      return validating(
          NimbusJwtDecoder.withJwkSetUri(jwkSetUri)
              .jwsAlgorithms(all -> all.addAll(jwsAlgorithms))
              .build());
    }
    if (StringUtils.hasText(issuerUri)) {
      return new SupplierJwtDecoder(
          () -> validating(NimbusJwtDecoder.withIssuerLocation(issuerUri).build()));
    }
    try (InputStream in = files.getResource(requireNonNull(publicKeyLocation)).getInputStream()) {
      return validating(
          NimbusJwtDecoder.withPublicKey(requireNonNull(RsaKeyConverters.x509().convert(in)))
              .signatureAlgorithm(jwsAlgorithms.get(0))
              .build());
    } catch (IOException | IllegalArgumentException e) {
      throw new FailureAnalyzedException(
          "Cannot read %s.public-key-location: %s".formatted(PREFIX, e.getMessage()),
          "Set it to file:PATH or classpath:PATH of an RSA public key in PEM.");
    }
  }

  private JwtDecoder validating(NimbusJwtDecoder decoder) {
    List<OAuth2TokenValidator<Jwt>> checks = new ArrayList<>();
    checks.add(
        StringUtils.hasText(issuerUri)
            ? JwtValidators.createDefaultWithIssuer(issuerUri)
            : JwtValidators.createDefault());
    if (!audiences.isEmpty()) {
      checks.add(
          new JwtClaimValidator<List<String>>(
              JwtClaimNames.AUD,
              named -> named != null && !Collections.disjoint(named, audiences)));
    }
    decoder.setJwtValidator(new DelegatingOAuth2TokenValidator<>(checks));
    return decoder;
  }
}
