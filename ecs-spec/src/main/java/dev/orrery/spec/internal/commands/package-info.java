/** What can be asked of a world, as plain data, and what each request does there. Not API. */
@NullMarked
package dev.orrery.spec.internal.commands;

import org.jspecify.annotations.NullMarked;
