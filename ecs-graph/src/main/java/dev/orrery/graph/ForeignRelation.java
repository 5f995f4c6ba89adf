package dev.orrery.graph;

/**
 * The component {@code foreignRelation}: a {@link Relation} that is kept in a second world. Its
 * ends are plain ids, as they mean nothing in that world.
 *
 * @param graph the graph's name
 * @param start the id of the entity that the edge comes from
 * @param end the id of the entity that it goes to
 */
public record ForeignRelation(String graph, long start, long end) {}
