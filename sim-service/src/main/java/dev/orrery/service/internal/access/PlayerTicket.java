package dev.orrery.service.internal.access;

import java.util.Base64;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.token.Sha512DigestUtils;
import org.springframework.security.crypto.keygen.Base64StringKeyGenerator;
import org.springframework.security.crypto.keygen.StringKeyGenerator;

/** The secret that authenticates one player. A world stores only its digest. */
public record PlayerTicket(String text) {
  private static final String PREFIX = "play_";
  private static final StringKeyGenerator SECRETS =
      new Base64StringKeyGenerator(Base64.getUrlEncoder().withoutPadding(), 32);

  public static PlayerTicket create() {
    return new PlayerTicket(PREFIX + SECRETS.generateKey());
  }

  /** Returns the ticket, or null if the text does not have the prefix of a player's ticket. */
  static @Nullable PlayerTicket parse(@Nullable String text) {
    return text != null && text.startsWith(PREFIX) ? new PlayerTicket(text) : null;
  }

  public String digest() {
    return Sha512DigestUtils.shaHex(text).substring(0, 64);
  }

  @Override
  public String toString() {
    return "a player's ticket";
  }
}
