/**
 * The Spring configuration of the service. {@link OrreryAutoConfiguration} creates the core beans
 * from {@link OrreryProperties}, and imports {@link StoreConfiguration} for the database and {@link
 * RoutesConfiguration} for the controllers. Neither this package nor its subpackages are API.
 */
@NullMarked
package dev.orrery.service.internal;

import org.jspecify.annotations.NullMarked;
