/**
 * Reads JSON, JSON Lines and YAML into plain maps, lists and scalars.
 *
 * <p>This package is shared with the service and is not API: it may change in any release.
 */
@NullMarked
package dev.orrery.spec.internal.document;

import org.jspecify.annotations.NullMarked;
