package dev.orrery.service.internal.access;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.security.oauth2.jwt.JwtDecoder;

/**
 * What callers are checked against.
 *
 * @param jwts null if JWTs are not taken
 * @param required false if everybody may write, or an application around the service says who may
 */
record Credentials(List<Token> tokens, @Nullable JwtDecoder jwts, boolean required) {
  /** Beside an application's own security, JWTs alone leave it in charge of our routes. */
  static Credentials of(AccessProperties access, @Nullable JwtDecoder jwts, boolean wholeServer) {
    return new Credentials(
        Token.allOf(access), jwts, access.hasTokens() || (jwts != null && wholeServer));
  }
}
