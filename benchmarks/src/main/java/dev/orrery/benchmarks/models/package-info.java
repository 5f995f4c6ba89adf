/** Agent-based models as YAML rules and on plain arrays, and three of them for MASON. */
@NullMarked
package dev.orrery.benchmarks.models;

import org.jspecify.annotations.NullMarked;
