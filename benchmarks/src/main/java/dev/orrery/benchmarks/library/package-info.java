/** The same small game in Orrery and in each library that it is measured against. */
@NullMarked
package dev.orrery.benchmarks.library;

import org.jspecify.annotations.NullMarked;
