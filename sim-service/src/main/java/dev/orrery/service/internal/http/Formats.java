package dev.orrery.service.internal.http;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Comparator;
import java.util.List;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;

/** Chooses between JSON and the one other format that a route offers. */
public final class Formats {
  private Formats() {}

  /** Whether the parameter {@code format}, or else the Accept header, asks for "csv" or "yaml". */
  public static boolean wanted(String other, Parameters parameters, HttpServletRequest request) {
    String format = parameters.choice("format", List.of("json", other));
    if (format != null) {
      return format.equals(other);
    }
    try {
      return MediaType.parseMediaTypes(request.getHeader("Accept")).stream()
          .filter(type -> type.getQualityValue() > 0)
          .filter(type -> type.getSubtype().endsWith(other) || type.getSubtype().equals("json"))
          .max(Comparator.comparingDouble(MediaType::getQualityValue))
          .map(type -> type.getSubtype().endsWith(other))
          .orElse(false);
    } catch (InvalidMediaTypeException e) {
      return false;
    }
  }
}
