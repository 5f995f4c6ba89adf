package dev.orrery.service.internal.store;

/** Lets tests hold a commit that ends when they say so. */
public final class PendingCommits {
  private PendingCommits() {}

  public static Commit create() {
    return new Commit();
  }
}
