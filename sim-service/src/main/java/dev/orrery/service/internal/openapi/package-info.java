/** The documents that describe the routes and world specs. Not API. */
@NullMarked
package dev.orrery.service.internal.openapi;

import org.jspecify.annotations.NullMarked;
