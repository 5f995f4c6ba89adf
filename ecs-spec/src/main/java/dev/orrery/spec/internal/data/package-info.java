/** Reading plain trees with errors that name the place, and writing them out. Not API. */
@NullMarked
package dev.orrery.spec.internal.data;

import org.jspecify.annotations.NullMarked;
