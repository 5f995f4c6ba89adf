package dev.orrery.service.internal.access;

/**
 * As a bean, says that the server is Orrery's alone. Access then covers every path, Actuator's too,
 * and not just our routes.
 */
public final class WholeServer {
  WholeServer() {}
}
