package dev.orrery.service.internal.access;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.security.oauth2.jwt.JwtDecoder;

/**
 * The configured tokens and JWT decoder against which callers are authenticated.
 *
 * @param jwts null if JWTs are not accepted
 * @param required false if everybody may write, or if an embedding application controls access
 */
record Credentials(List<Token> tokens, @Nullable JwtDecoder jwts, boolean required) {
  /**
   * Builds the credentials. In an embedding application, JWT settings without tokens leave that
   * application in control of access to our routes.
   */
  static Credentials of(AccessProperties access, @Nullable JwtDecoder jwts, boolean wholeServer) {
    return new Credentials(
        Token.allOf(access), jwts, access.hasTokens() || (jwts != null && wholeServer));
  }
}
