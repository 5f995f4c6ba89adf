package dev.orrery.cli.internal;

/** Ends a command with a message for its user, and the status 1. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  Refusal(String message) {
    super(message, null, false, false);
  }
}
