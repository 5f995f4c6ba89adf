package dev.orrery.service.internal.streams;

import java.time.Duration;

/**
 * The bounds of streams.
 *
 * @param feedBytes how many bytes of events one filter keeps for slow and returning clients
 * @param totalBytes how many all filters keep together
 * @param resumeWindow how long a filter is kept after its last client left
 * @param compressionBytes the memory of all compressors together
 */
public record StreamSettings(
    int maxStreams,
    long feedBytes,
    long totalBytes,
    Duration heartbeat,
    Duration resumeWindow,
    long compressionBytes) {}
