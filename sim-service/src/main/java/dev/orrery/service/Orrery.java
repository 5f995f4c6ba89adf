package dev.orrery.service;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.model.Origin;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.List;
import java.util.Map;
import org.springframework.dao.TransientDataAccessException;

/**
 * The entry point to the application's worlds, which are the same ones that the HTTP routes serve.
 * Inject it as a bean.
 *
 * <p>This class and its handles are thread-safe. Each call blocks until the world has processed it,
 * and a write also blocks until it is stored. Calls are therefore not allowed from a system or an
 * observer, or while the application's beans are still being created.
 *
 * <p>A rejected call throws {@link WorldException} and changes nothing. If the world is too busy or
 * the store is unavailable, the call throws {@link TransientDataAccessException}. When the store
 * was unavailable, a write may still take effect later.
 */
public final class Orrery {
  private final Calls calls;

  Orrery(Calls calls) {
    this.calls = calls;
  }

  /** Creates a world from a spec in JSON or YAML. No other world may have its name. */
  public WorldHandle create(String spec) {
    return create(spec, false);
  }

  /** Creates a world from a spec in JSON or YAML, replacing any world of the same name. */
  public WorldHandle createOrReplace(String spec) {
    return create(spec, true);
  }

  private WorldHandle create(String spec, boolean replace) {
    WorldDefinition definition =
        new WorldDefinition(calls.parse(spec), Map.of(), Origin.of(spec, Map.of()));
    calls.await(worlds -> worlds.create(definition, replace, null));
    return world(definition.name());
  }

  /**
   * Returns a handle for the world of this name. The name is looked up on each use, so the world
   * need not exist yet.
   */
  public WorldHandle world(String name) {
    return new WorldHandle(calls, name);
  }

  /** The names of all worlds, in order. */
  public List<String> worldNames() {
    return calls.names();
  }
}
