/**
 * The Actuator integration. {@link WorldMeters} publishes metrics, {@link WorldsHealthIndicator}
 * and {@link StoreHealthIndicator} add health details, and {@link WorldsEndpoint} lists the worlds.
 * Not API.
 */
@NullMarked
package dev.orrery.service.internal.monitoring;

import org.jspecify.annotations.NullMarked;
