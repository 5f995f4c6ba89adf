/**
 * The command {@code orrery}. Its options and its files are promised; these classes are not API.
 */
@NullMarked
package dev.orrery.cli.internal;

import org.jspecify.annotations.NullMarked;
