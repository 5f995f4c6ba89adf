/** What specs mean, and a world together with its definitions. Shared with the service; not API. */
@NullMarked
package dev.orrery.spec.internal.model;

import org.jspecify.annotations.NullMarked;
