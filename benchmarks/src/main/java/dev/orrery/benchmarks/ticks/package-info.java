/** One small game in each library, whose systems change a tenth of the entities in every tick. */
@NullMarked
package dev.orrery.benchmarks.ticks;

import org.jspecify.annotations.NullMarked;
