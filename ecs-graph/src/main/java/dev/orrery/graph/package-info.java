/**
 * Relations between entities, which are entities themselves. Install {@link
 * dev.orrery.graph.GraphModule}, then start at {@link dev.orrery.graph.Graph}.
 */
@NullMarked
package dev.orrery.graph;

import org.jspecify.annotations.NullMarked;
