package dev.orrery.service.internal.streams;

import dev.orrery.ecs.Change;
import dev.orrery.spec.internal.model.FilterSpec;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a stream is about. Streams with equal topics share a feed.
 *
 * @param select the watched components; null for those of the filter
 */
record Topic(
    FilterSpec filter, @Nullable List<String> select, Set<Change.Kind> kinds, boolean emits) {}
