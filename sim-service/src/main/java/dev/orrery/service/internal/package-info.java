/** The service's auto-configuration and properties. */
@NullMarked
package dev.orrery.service.internal;

import org.jspecify.annotations.NullMarked;
