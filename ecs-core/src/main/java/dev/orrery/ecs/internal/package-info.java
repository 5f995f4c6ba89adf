/** Not part of the API, like every package that has {@code internal} in its name. */
@NullMarked
package dev.orrery.ecs.internal;

import org.jspecify.annotations.NullMarked;
