/**
 * The HTTP routes for links between entities: {@link TreeController} for the hierarchy and {@link
 * GraphController} for graphs. Not API.
 */
@NullMarked
package dev.orrery.service.internal.structure;

import org.jspecify.annotations.NullMarked;
