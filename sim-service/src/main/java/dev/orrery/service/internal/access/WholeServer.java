package dev.orrery.service.internal.access;

/**
 * A marker bean which says that Orrery owns the whole web server. Access control then covers every
 * path, including Actuator's, rather than only Orrery's routes.
 */
public final class WholeServer {
  WholeServer() {}
}
