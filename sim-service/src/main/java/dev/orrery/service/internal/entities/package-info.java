/** The routes that write and query entities, and those of definitions. Not API. */
@NullMarked
package dev.orrery.service.internal.entities;

import org.jspecify.annotations.NullMarked;
