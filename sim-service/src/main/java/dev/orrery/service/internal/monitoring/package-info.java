/** What Actuator shows of worlds: health, meters and an endpoint. Not API. */
@NullMarked
package dev.orrery.service.internal.monitoring;

import org.jspecify.annotations.NullMarked;
