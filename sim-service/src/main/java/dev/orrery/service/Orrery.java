package dev.orrery.service;

import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.model.Origin;
import dev.orrery.spec.internal.model.WorldDefinition;
import java.util.List;
import java.util.Map;
import org.springframework.dao.TransientDataAccessException;

/**
 * The worlds of this application, the same ones that its routes serve. Inject it as a bean.
 *
 * <p>It and its handles are safe for any number of threads. Each call waits for its world's turn,
 * and a write also until it is stored. So calls may not come from a system or an observer, nor
 * while the application's beans are still being made.
 *
 * <p>A refused call throws {@link WorldException}, and has changed nothing. One that finds a world
 * too busy or the store away throws {@link TransientDataAccessException}; if the store was away, a
 * write may yet take effect.
 */
public final class Orrery {
  private final Calls calls;

  Orrery(Calls calls) {
    this.calls = calls;
  }

  /** Makes a world from a spec in JSON or YAML. Its name must be free. */
  public WorldHandle create(String spec) {
    return create(spec, false);
  }

  /** Makes a world from a spec in JSON or YAML, in place of any that has its name. */
  public WorldHandle createOrReplace(String spec) {
    return create(spec, true);
  }

  private WorldHandle create(String spec, boolean replace) {
    WorldDefinition definition =
        new WorldDefinition(calls.parse(spec), Map.of(), Origin.of(spec, Map.of()));
    calls.await(worlds -> worlds.create(definition, replace, null));
    return world(definition.name());
  }

  /** The handle of whichever world has this name when it is used. There need not be one yet. */
  public WorldHandle world(String name) {
    return new WorldHandle(calls, name);
  }

  /** The names of all worlds, in order. */
  public List<String> worldNames() {
    return calls.names();
  }
}
