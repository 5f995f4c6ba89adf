/** What is recorded of a running world, and how its past is played again. Not API. */
@NullMarked
package dev.orrery.service.internal.history;

import org.jspecify.annotations.NullMarked;
