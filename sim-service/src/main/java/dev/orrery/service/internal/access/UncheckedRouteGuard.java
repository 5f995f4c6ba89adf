package dev.orrery.service.internal.access;

import dev.orrery.service.internal.http.BodyIntake;
import dev.orrery.service.internal.http.Problem;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.web.servlet.HandlerInterceptor;

/**
 * An interceptor that rejects a request which reached one of Orrery's controllers without passing
 * the {@link SecurityChain}. That can happen when an embedding application adds a path prefix to
 * every controller.
 */
final class UncheckedRouteGuard implements HandlerInterceptor {
  @Override
  public boolean preHandle(
      HttpServletRequest request, HttpServletResponse response, Object handler) {
    boolean unchecked =
        request.getDispatcherType() == DispatcherType.REQUEST
            && !SecurityChain.hasChecked(request)
            && BodyIntake.isOurs(handler);
    if (unchecked) {
      Refusals.send(
          request,
          response,
          Problem.Kind.FORBIDDEN,
          "The application has moved Orrery's routes to a path at which access is not checked. Leave them under /api, and move all of them with spring.mvc.servlet.path.");
    }
    return !unchecked;
  }
}
