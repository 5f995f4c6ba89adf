package dev.orrery.service.internal.http;

import dev.orrery.spec.internal.commands.MeasureRead;
import java.util.List;
import java.util.stream.Stream;

/** The parameters that say what a frame shows, for one frame and for a stream of them. */
public final class FrameParameters {
  /** Their names. */
  public static final List<String> NAMES =
      Stream.concat(
              Parameters.FILTER.stream(), Stream.of("column", "layer", "shades", "ground", "limit"))
          .toList();

  private static final int DEFAULT_FRAME_LIMIT = 100_000;
  private static final int MAX_FRAME_LIMIT = 1_000_000;

  private FrameParameters() {}

  /** The read that they ask for. */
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
