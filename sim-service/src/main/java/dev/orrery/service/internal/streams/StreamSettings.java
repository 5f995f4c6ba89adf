package dev.orrery.service.internal.streams;

import java.time.Duration;

/**
 * The limits and timeouts of streams.
 *
 * @param feedBytes how many bytes of events one feed keeps for slow and reconnecting clients
 * @param totalBytes how many bytes all feeds keep together
 * @param resumeWindow how long a feed is kept after its last client disconnected
 * @param compressionBytes the memory of all compressors together
 */
public record StreamSettings(
    int maxStreams,
    long feedBytes,
    long totalBytes,
    Duration heartbeat,
    Duration resumeWindow,
    long compressionBytes) {}
