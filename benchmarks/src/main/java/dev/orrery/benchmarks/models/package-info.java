/** Three agent-based models, each as YAML rules and for MASON. */
@NullMarked
package dev.orrery.benchmarks.models;

import org.jspecify.annotations.NullMarked;
