/**
 * Serves the explorer, the web page for viewing and controlling worlds. {@link ExplorerController}
 * serves its files, and {@link ExplorerAtRoot} redirects to it.
 */
@NullMarked
package dev.orrery.service.internal.explorer;

import org.jspecify.annotations.NullMarked;
