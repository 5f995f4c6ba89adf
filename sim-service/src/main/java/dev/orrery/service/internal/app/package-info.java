/**
 * The stand-alone service. {@link OrreryApplication} is its main class. The other classes change
 * server-wide behaviour that an embedding application must not inherit: error responses ({@link
 * ProblemValve}, {@link UnknownRoutes}), route lookup ({@link RouteTable}) and {@link
 * WellKnownPaths}. Not API.
 */
@NullMarked
package dev.orrery.service.internal.app;

import org.jspecify.annotations.NullMarked;
