package dev.orrery.fuzz;

import static java.util.Objects.requireNonNull;

import dev.orrery.spec.internal.commands.Command;
import dev.orrery.spec.internal.commands.CommandFormat;
import dev.orrery.spec.internal.commands.Outcome;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.document.DocumentLimits;
import dev.orrery.spec.internal.document.Documents;
import dev.orrery.spec.internal.document.Format;
import dev.orrery.spec.internal.model.Simulation;
import java.util.List;
import java.util.function.Supplier;

/**
 * Each entry of a journal is refused with nothing changed, or is applied. The simulation runs on
 * afterwards. These are also the commands that HTTP gives.
 */
public final class JournalTarget {
  private static final Object JOURNAL =
      requireNonNull(
          Documents.read(
              """
              - {op: spawn, upsert: true, specs: [{key: bee, components: {label: b}, children: [{key: wing}]}, {copy: ant, set: {hp.now: res.gold}}]}
              - {op: patch, entity: bee, value: {hp: {max: 2}, foe: ant, mood: {calm: 1}, sick: null}}
              - {op: set, entity: wing, name: linkedTo, value: leg}
              - {op: insert, parent: ant, child: wing, index: 0}
              - {op: relate, pair: {graph: likes, start: bee, end: leg}, value: {label: c}}
              - {op: define, kind: components, name: mood, value: {calm: float, angry: bool}}
              - {op: define, kind: resources, name: rain, value: {type: vec2, value: [1, 2]}}
              - {op: define, kind: prefabs, name: grub, value: {prefab: egg, set: {position: res.rain}}}
              - {op: define, kind: groups, name: calm, value: {with: [mood], where: mood.calm > 0}}
              - {op: define, kind: probes, name: calm, value: res.rain.x}
              - {op: define, kind: rules, name: hatch, before: age, value: {with: [mood], do: {spawn: {prefab: grub}}}}
              - {op: run, name: once, value: {with: [position], do: {set: {velocity: position}}}}
              - {op: call, name: heal, self: bee, value: {n: 4}}
              - {op: unrelate, pair: {graph: likes, start: ant, end: bee}}
              - {op: detach, parent: ant, child: leg}
              - {op: detachAll, parent: leg}
              - {op: undefine, kind: rules, name: bite}
              - {op: undefine, kind: components, name: label}
              - {op: despawn, entity: ant, keepChildren: true}
              """,
              Format.YAML,
              DocumentLimits.DEFAULT));

  private JournalTarget() {}

  /** Tries one input. */
  public static void fuzzerTestOneInput(byte[] bytes) {
    Edits.check(
        JOURNAL,
        new Choices(bytes),
        journal -> {
          Simulation simulation = Garden.build();
          for (Node entry : Node.root(journal).elements()) {
            String text = ExactJson.write(entry.value());
            Command command = Outcomes.unlessRefused(() -> CommandFormat.read(text));
            if (command != null) {
              apply(command, simulation);
            }
          }
          Soundness.checkRuns(simulation);
        });
  }

  private static void apply(Command command, Simulation simulation) {
    String written = CommandFormat.write(command);
    Outcomes.checkEqual("Written again", written, CommandFormat.write(CommandFormat.read(written)));
    String before = state(simulation);
    Supplier<Outcome> outcome =
        Outcomes.unlessRefused(() -> simulation.write(() -> command.applyTo(simulation)));
    if (outcome == null) {
      Outcomes.checkEqual("After a refusal", before, state(simulation));
    } else {
      Outcomes.accepts(simulation.world()::flush);
      Json.toText(outcome.get().body());
    }
  }

  private static String state(Simulation simulation) {
    return Json.toText(List.of(simulation.world().checksum(), simulation.describe()));
  }
}
