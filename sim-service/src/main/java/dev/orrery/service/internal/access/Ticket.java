package dev.orrery.service.internal.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A signed, expiring credential for opening the streams of one world, for browsers that cannot send
 * a header. It is signed with the token that requested it, so the server stores nothing. The ticket
 * works on every node that accepts that token, and stops working if the token is withdrawn.
 */
record Ticket(Instant expiresAt, String signature) {
  private static final Duration LIFETIME = Duration.ofHours(12);
  private static final Pattern TEXT = Pattern.compile("([1-9][0-9]{0,11})\\.([\\w-]+)");

  static Ticket issue(Token token, String world, Instant now) {
    Instant expiresAt = now.plus(LIFETIME).truncatedTo(ChronoUnit.SECONDS);
    return new Ticket(expiresAt, sign(token, world, expiresAt));
  }

  /** Parses a ticket without verifying it. Returns null if the text is malformed. */
  static @Nullable Ticket parse(String text) {
    Matcher parts = TEXT.matcher(text);
    return parts.matches()
        ? new Ticket(Instant.ofEpochSecond(Long.parseLong(parts.group(1))), parts.group(2))
        : null;
  }

  private static String sign(Token token, String world, Instant expiresAt) {
    return token.sign("orrery ticket " + expiresAt.getEpochSecond() + " " + world);
  }

  boolean admits(Token token, String world, Instant now) {
    return now.isBefore(expiresAt)
        && MessageDigest.isEqual(
            signature.getBytes(UTF_8), sign(token, world, expiresAt).getBytes(UTF_8));
  }

  String text() {
    return expiresAt.getEpochSecond() + "." + signature;
  }
}
