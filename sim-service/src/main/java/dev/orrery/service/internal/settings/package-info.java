/**
 * Validates the settings under {@code orrery} before any bean is created. {@link SettingsCheck}
 * checks their values, and checks their names against {@link KnownSettings}. Not API.
 */
@NullMarked
package dev.orrery.service.internal.settings;

import org.jspecify.annotations.NullMarked;
