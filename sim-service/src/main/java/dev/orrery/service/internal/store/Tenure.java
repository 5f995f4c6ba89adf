package dev.orrery.service.internal.store;

/**
 * Which world has a name in the store, and who may write for it.
 *
 * @param owner the token that its last loading drew
 */
public record Tenure(long id, long owner) {}
