/**
 * The hooks that Spring's test framework discovers automatically. {@link TestDefaults} isolates
 * each test context, and {@link FreshWorlds} resets the worlds between test methods. Not API.
 */
@NullMarked
package dev.orrery.service.internal.testing;

import org.jspecify.annotations.NullMarked;
