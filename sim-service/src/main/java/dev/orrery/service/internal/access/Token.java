package dev.orrery.service.internal.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A configured bearer token with read or write permission. No method exposes its secret. */
final class Token {
  private static final String HMAC = "HmacSHA256";

  private final byte[] secret;
  private final boolean writes;

  Token(String secret, boolean writes) {
    this.secret = secret.getBytes(UTF_8);
    this.writes = writes;
  }

  /**
   * Returns all configured tokens. Write tokens come first, so a token that is in both lists may
   * write.
   */
  static List<Token> allOf(AccessProperties access) {
    return Stream.concat(
            access.writeTokens().stream().map(secret -> new Token(secret, true)),
            access.readTokens().stream().map(secret -> new Token(secret, false)))
        .toList();
  }

  boolean writes() {
    return writes;
  }

  /** Compares in constant time: the duration depends only on the length of the presented text. */
  boolean is(String presented) {
    return MessageDigest.isEqual(presented.getBytes(UTF_8), secret);
  }

  /** Returns the HMAC of a message under this token, in URL-safe Base64. */
  String sign(String message) {
    try {
      Mac mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(secret, HMAC));
      return Base64.getUrlEncoder()
          .withoutPadding()
          .encodeToString(mac.doFinal(message.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every JDK must have " + HMAC + ", but this one fails.", e);
    }
  }
}
