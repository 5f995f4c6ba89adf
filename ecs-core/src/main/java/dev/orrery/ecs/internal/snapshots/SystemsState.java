package dev.orrery.ecs.internal.snapshots;

import dev.orrery.ecs.WorldException;
import dev.orrery.ecs.internal.running.Schedule;
import dev.orrery.ecs.internal.running.SystemEntry;
import dev.orrery.ecs.internal.values.Names;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a snapshot keeps of a world's code: its modules' versions, and which systems are off. */
public final class SystemsState implements WorldState {
  /** The sections "modules" and "systems". */
  public record Installed(Map<String, Integer> modules, List<String> switchedOff) implements Saved {
    @Override
    public void writeTo(SnapshotOutput out) {
      out.section("modules");
      out.list(
          modules.entrySet(),
          module -> {
            out.text(module.getKey());
            out.count(module.getValue());
          });
      out.section("systems");
      out.list(switchedOff, out::text);
    }

    /** Refuses modules, given with their versions, that cannot stand in for the saved ones. */
    public void checkModules(Map<String, Integer> offered) {
      modules.forEach((name, version) -> checkModule(name, version, offered.get(name)));
    }
  }

  private final Map<String, Integer> modules;
  private final Schedule schedule;

  public SystemsState(Map<String, Integer> modules, Schedule schedule) {
    this.modules = modules;
    this.schedule = schedule;
  }

  static Installed read(SnapshotInput in) {
    in.section("modules");
    Map<String, Integer> modules = new LinkedHashMap<>();
    for (int left = in.length(SnapshotInput.OBJECT_BYTES); left > 0; left--) {
      SnapshotInput.require(modules.put(in.text(), in.count()) == null, "a module is there twice");
    }
    in.section("systems");
    return new Installed(Collections.unmodifiableMap(modules), in.list(in::text));
  }

  private static void checkModule(String name, int version, @Nullable Integer offered) {
    if (offered == null) {
      throw WorldException.conflict(
          "Cannot restore the snapshot: it needs the module %s. Install that."
              .formatted(Names.quote(name)));
    }
    if (offered < version) {
      throw WorldException.conflict(
          "Cannot restore the snapshot: it needs version %d of the module '%s', and this is %d. Upgrade it."
              .formatted(version, name, offered));
    }
  }

  @Override
  public Installed save() {
    return new Installed(
        modules,
        schedule.all().stream()
            .filter(system -> !system.enabled)
            .map(system -> system.name)
            .toList());
  }

  @Override
  public void restore(WorldImage image, boolean sameModules) {
    Set<String> switchedOff = Set.copyOf(image.part(Installed.class).switchedOff);
    for (SystemEntry system : schedule.all()) {
      if (sameModules || switchedOff.contains(system.name)) {
        system.enabled = !switchedOff.contains(system.name);
      }
    }
  }
}
