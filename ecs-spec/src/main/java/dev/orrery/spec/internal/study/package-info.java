/**
 * Runs a spec to its end, once or for many values and seeds, for the service and the command line
 * alike. Not API.
 */
@NullMarked
package dev.orrery.spec.internal.study;

import org.jspecify.annotations.NullMarked;
