/** Benchmarks, in suites that each print a table of ratios taken within one run. */
@NullMarked
package dev.orrery.benchmarks;

import org.jspecify.annotations.NullMarked;
