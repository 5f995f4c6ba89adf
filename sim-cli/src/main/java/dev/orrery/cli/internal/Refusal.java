package dev.orrery.cli.internal;

/**
 * An exception that ends a command with a message for the user, no stack trace and exit status 1.
 */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  Refusal(String message) {
    super(message, null, false, false);
  }
}
