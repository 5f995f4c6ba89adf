package dev.orrery.service.internal.app;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/**
 * A handler mapping that finds a world's routes without trying every pattern. Spring first looks a
 * path up in a map of direct paths, and scans all patterns only if that finds no match. This class
 * keys both patterns and request paths in that map by their shape, which is the number of segments
 * and the segment after the world's name.
 */
final class RouteTable extends RequestMappingHandlerMapping {
  private static final String WORLDS = "/api/worlds/";

  /**
   * Orders this mapping before Actuator's, which would otherwise try each of its patterns on every
   * request.
   */
  @Override
  public int getOrder() {
    return -200;
  }

  @Override
  protected Set<String> getDirectPaths(RequestMappingInfo route) {
    return route.getPatternValues().stream().map(RouteTable::shapeOf).collect(Collectors.toSet());
  }

  @Override
  protected @Nullable HandlerMethod lookupHandlerMethod(String path, HttpServletRequest request)
      throws Exception {
    return super.lookupHandlerMethod(shapeOf(path), request);
  }

  private static String shapeOf(String path) {
    if (!path.startsWith(WORLDS)) {
      return path;
    }
    String[] segments = path.substring(WORLDS.length()).split("/", -1);
    return WORLDS + segments.length + (segments.length > 1 ? "/" + segments[1] : "");
  }
}
