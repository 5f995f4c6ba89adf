/** The check of all settings under {@code orrery}, before anything starts. Not API. */
@NullMarked
package dev.orrery.service.internal.settings;

import org.jspecify.annotations.NullMarked;
