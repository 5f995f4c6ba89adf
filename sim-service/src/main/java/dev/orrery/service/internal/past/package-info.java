/**
 * The routes that ask about a world's past, and the parameter {@code tick} of other reads. Not API.
 */
@NullMarked
package dev.orrery.service.internal.past;

import org.jspecify.annotations.NullMarked;
