package dev.orrery.service.internal.streams;

import dev.orrery.ecs.Change;
import java.util.function.Predicate;

/**
 * A change as a stream tells it. A {@code where} can make an add or a remove of what is a change to
 * the observer, and can watch components that the stream does not show.
 *
 * @param shows tells by its name whether a component is shown
 */
public record Delta(Change.Kind kind, Change change, Predicate<String> shows) {}
