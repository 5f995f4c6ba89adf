package dev.orrery.service.internal.http;

import dev.orrery.spec.internal.commands.MeasureRead;
import java.util.List;
import java.util.stream.Stream;

/**
 * Parses the query parameters that define a frame, for both the single-frame route and the frames
 * stream.
 */
public final class FrameParameters {
  /** The names of the frame parameters. */
  public static final List<String> NAMES =
      Stream.concat(
              Parameters.FILTER.stream(), Stream.of("column", "layer", "shades", "ground", "limit"))
          .toList();

  private static final int DEFAULT_FRAME_LIMIT = 100_000;
  private static final int MAX_FRAME_LIMIT = 1_000_000;

  private FrameParameters() {}

  /** Returns the frame read that the parameters describe. */
  public static MeasureRead.Frame read(Parameters parameters) {
    return new MeasureRead.Frame(
        parameters.filter(),
        parameters.expressions("column"),
        (int) parameters.whole("limit", DEFAULT_FRAME_LIMIT, 0, MAX_FRAME_LIMIT),
        parameters.names("layer"),
        parameters.text("shades"),
        parameters.expression("ground"));
  }
}
