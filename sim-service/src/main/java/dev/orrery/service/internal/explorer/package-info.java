/** Serves the files of the explorer, the page that shows and steers worlds. */
@NullMarked
package dev.orrery.service.internal.explorer;

import org.jspecify.annotations.NullMarked;
