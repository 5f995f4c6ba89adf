package dev.orrery.service.internal.app;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.RequestMappingInfo;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/**
 * Finds the routes of a world without trying them all. Spring looks a path up in a map first, and
 * tries every pattern if that gives no match. So patterns and paths are filed there by their shape:
 * what follows the world's name, and how many segments there are.
 */
final class RouteTable extends RequestMappingHandlerMapping {
  private static final String WORLDS = "/api/worlds/";

  /** Before Actuator's, which would try each of its patterns on every request. */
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
