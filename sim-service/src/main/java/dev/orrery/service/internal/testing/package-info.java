/** What Spring's test framework finds by itself, to fit Orrery to a test. Not API. */
@NullMarked
package dev.orrery.service.internal.testing;

import org.jspecify.annotations.NullMarked;
