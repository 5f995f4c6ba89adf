package dev.orrery.graph;

import dev.orrery.ecs.Entity;

/**
 * The component {@code relation}, which makes an entity an edge of a graph. It is fixed at spawn,
 * and its entity dies with either end.
 *
 * @param graph the graph's name
 * @param start where the edge comes from
 * @param end where it goes
 */
public record Relation(String graph, Entity start, Entity end) {}
