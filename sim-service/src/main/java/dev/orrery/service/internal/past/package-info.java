/**
 * The HTTP layer for reading a world's past. Not API.
 *
 * <p>{@code PastController} serves entity histories and time series. {@code ReadDispatcher} lets
 * other read routes accept a {@code tick} parameter. The replays themselves are in the {@code
 * history} package.
 */
@NullMarked
package dev.orrery.service.internal.past;

import org.jspecify.annotations.NullMarked;
