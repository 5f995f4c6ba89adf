/**
 * The API for Spring Boot applications that embed Orrery. Inject the {@link Orrery} bean to create
 * worlds, and use a {@link WorldHandle} to read, write and control one. Subscribe with an {@link
 * EventFilter} to receive {@link WorldEvent}s.
 *
 * <p>This package and {@code test} are the only API packages of this module.
 */
@NullMarked
package dev.orrery.service;

import org.jspecify.annotations.NullMarked;
