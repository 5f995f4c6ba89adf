package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.WorldException;
import dev.orrery.spec.internal.data.ExactJson;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.EntitySpec;
import dev.orrery.spec.internal.rules.RuleSpec;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Serializes commands to and from the JSON entries of the journal. Stored journals must stay
 * readable, so a name in this format never changes, and a change of meaning needs a new version.
 */
public final class CommandFormat {
  /**
   * The newest format version. Each entry is written with the lowest version that supports its kind
   * of command.
   */
  private static final long VERSION = 2;

  private CommandFormat() {}

  /** The command as JSON. */
  public static String write(Command command) {
    return write(command, null);
  }

  /** Returns the command as JSON, with the name of the caller who sent it if that is known. */
  public static String write(Command command, @Nullable String caller) {
    Command write =
        command instanceof Command.Conditional conditional ? conditional.write() : command;
    Map<String, @Nullable Object> entry = Json.object("v", isOfVersion1(write) ? 1 : 2);
    entry.putAll(fields(write));
    if (caller != null) {
      entry.put("by", caller);
    }
    return ExactJson.write(entry);
  }

  /**
   * Summarizes a journal entry for a history listing: its operation, and its caller if that is
   * known.
   */
  public static Map<String, @Nullable Object> describeRequest(String text) {
    Node entry = ExactJson.read(text);
    Node write = entry;
    while (List.of("declaring", "sequence").contains(write.get("op").text())) {
      List<Node> parts = write.get("value").oneOrMany();
      write = parts.get(parts.size() - 1);
    }
    Map<String, @Nullable Object> by =
        Json.object("kind", "request", "name", write.get("op").text());
    if (entry.get("by").isPresent() || write.get("player").isPresent()) {
      by.put(
          "caller",
          entry.get("by").isPresent()
              ? entry.get("by").text()
              : "player " + write.get("player").value());
    }
    return by;
  }

  private static boolean isOfVersion1(Command command) {
    DefinitionKind kind =
        command instanceof DefinitionCommand definition
            ? definition.kind()
            : DefinitionKind.COMPONENTS;
    return kind.compareTo(DefinitionKind.PROBES) <= 0
        && !(command instanceof Command.Sequence
            || command instanceof Command.Declaring
            || command instanceof Command.SetOrigin
            || command instanceof Command.Revise
            || command instanceof PlayerCommand
            || command instanceof FeedCommand
            || command instanceof EntityCommand.Merge
            || command instanceof Command.SetClock);
  }

  private static Map<String, @Nullable Object> fields(Command command) {
    if (command instanceof EntityCommand.Spawn c) {
      List<?> specs = c.specs().stream().map(spec -> spec.node().value()).toList();
      return Json.object("op", "spawn", "specs", specs, "upsert", c.upsert());
    } else if (command instanceof EntityCommand.Patch c) {
      return Json.object("op", "patch", "entity", c.entity(), "value", c.components().value());
    } else if (command instanceof EntityCommand.Merge c) {
      return Json.object("op", "merge", "entity", c.entity(), "value", c.components().value());
    } else if (command instanceof FeedCommand c) {
      List<?> rows =
          c.readings().stream().map(row -> Arrays.asList(row.entity(), row.components())).toList();
      return Json.object("op", "feed", "value", rows, "newer", c.newer());
    } else if (command instanceof Command.SetClock c) {
      return Json.object("op", "clock", "name", c.resource(), "value", c.time());
    } else if (command instanceof EntityCommand.Despawn c) {
      return Json.object("op", "despawn", "entity", c.entity(), "keepChildren", c.keepChildren());
    } else if (command instanceof EntityCommand.SetComponent c) {
      return Json.object(
          "op", "set", "entity", c.entity(), "name", c.name(), "value", c.value().value());
    } else if (command instanceof DefinitionCommand.Define c) {
      return Json.object(
          "op", "define",
          "kind", c.kind().plural(),
          "name", c.name(),
          "value", c.definition().value(),
          "before", c.before());
    } else if (command instanceof DefinitionCommand.Undefine c) {
      return Json.object("op", "undefine", "kind", c.kind().plural(), "name", c.name());
    } else if (command instanceof TreeCommand.Insert c) {
      return Json.object(
          "op", "insert", "parent", c.parent(), "child", c.child(), "index", c.index());
    } else if (command instanceof TreeCommand.Detach c) {
      return Json.object("op", "detach", "parent", c.parent(), "child", c.child());
    } else if (command instanceof TreeCommand.DetachAll c) {
      return Json.object("op", "detachAll", "parent", c.parent());
    } else if (command instanceof GraphCommand.Relate c) {
      return Json.object("op", "relate", "pair", fields(c.pair()), "value", c.components().value());
    } else if (command instanceof GraphCommand.Unrelate c) {
      return Json.object("op", "unrelate", "pair", fields(c.pair()));
    } else if (command instanceof RuleCommand.RunOnce c) {
      return Json.object("op", "run", "name", c.rule().name(), "value", c.rule().node().value());
    } else if (command instanceof RuleCommand.Call c) {
      return Json.object(
          "op", "call", "name", c.rule(), "value", c.arguments().value(), "self", c.self());
    } else if (command instanceof PlayerCommand.Join c) {
      return Json.object(
          "op", "join", "name", c.name(), "account", c.account(), "ticket", c.ticket());
    } else if (command instanceof PlayerCommand.Call c) {
      return Json.object(
          "op",
          "play",
          "player",
          c.player().id(),
          "name",
          c.rule(),
          "value",
          c.arguments().value());
    } else if (command instanceof PlayerCommand.Leave c) {
      return Json.object("op", "leave", "player", c.player().id());
    } else if (command instanceof Command.Declaring c) {
      return Json.object("op", "declaring", "types", c.types().value(), "value", fields(c.write()));
    } else if (command instanceof Command.SetOrigin c) {
      return Json.object("op", "origin", "text", c.text(), "value", c.resources());
    } else if (command instanceof Command.Revise c) {
      return Json.object("op", "revise", "text", c.text(), "value", c.view().value());
    } else if (command instanceof Command.Sequence c) {
      return Json.object(
          "op", "sequence", "value", c.commands().stream().map(CommandFormat::fields).toList());
    }
    throw new IllegalArgumentException("The journal has no form for " + command.getClass());
  }

  private static Object fields(RelationKey pair) {
    return Json.object("graph", pair.graph(), "start", pair.start(), "end", pair.end());
  }

  /** Parses a journal entry that {@link #write} produced. */
  public static Command read(String text) {
    Node entry = ExactJson.read(text);
    if (entry.get("v").whole(0, 1, Long.MAX_VALUE) > VERSION) {
      throw WorldException.invalid("A newer release wrote this entry. Use that release.");
    }
    return read(entry);
  }

  private static Command read(Node entry) {
    Function<String, String> field = name -> entry.get(name).text();
    Node value = entry.get("value");
    return switch (field.apply("op")) {
      case "spawn" ->
          new EntityCommand.Spawn(
              EntitySpec.parseAll(entry.get("specs")), entry.get("upsert").bool(false));
      case "patch" -> new EntityCommand.Patch(field.apply("entity"), value);
      case "merge" -> new EntityCommand.Merge(field.apply("entity"), value);
      case "feed" ->
          new FeedCommand(
              value.elements().stream().map(CommandFormat::reading).toList(),
              entry.get("newer").textOrNull(),
              false);
      case "clock" -> new Command.SetClock(field.apply("name"), value.text());
      case "despawn" ->
          new EntityCommand.Despawn(field.apply("entity"), entry.get("keepChildren").bool(false));
      case "set" ->
          new EntityCommand.SetComponent(field.apply("entity"), field.apply("name"), value);
      case "define" ->
          new DefinitionCommand.Define(
              DefinitionKind.of(field.apply("kind")),
              field.apply("name"),
              value,
              entry.get("before").textOrNull());
      case "undefine" ->
          new DefinitionCommand.Undefine(
              DefinitionKind.of(field.apply("kind")), field.apply("name"));
      case "insert" ->
          new TreeCommand.Insert(
              field.apply("parent"),
              field.apply("child"),
              (int) entry.get("index").whole(-1, Integer.MIN_VALUE, Integer.MAX_VALUE));
      case "detach" -> new TreeCommand.Detach(field.apply("parent"), field.apply("child"));
      case "detachAll" -> new TreeCommand.DetachAll(field.apply("parent"));
      case "relate" -> new GraphCommand.Relate(pair(entry.get("pair")), value);
      case "unrelate" -> new GraphCommand.Unrelate(pair(entry.get("pair")));
      case "run" -> new RuleCommand.RunOnce(RuleSpec.parse(value, field.apply("name")));
      case "call" ->
          new RuleCommand.Call(field.apply("name"), value, entry.get("self").textOrNull());
      case "join" ->
          new PlayerCommand.Join(
              field.apply("name"), entry.get("account").textOrNull(), field.apply("ticket"));
      case "play" -> new PlayerCommand.Call(player(entry), field.apply("name"), value);
      case "leave" -> new PlayerCommand.Leave(player(entry));
      case "origin" ->
          new Command.SetOrigin(
              field.apply("text"),
              value.map().keySet().stream()
                  .collect(Collectors.toMap(path -> path, path -> value.get(path).text())));
      case "revise" -> new Command.Revise(field.apply("text"), value);
      case "declaring" -> new Command.Declaring(entry.get("types"), read(value));
      case "sequence" ->
          new Command.Sequence(value.elements().stream().map(CommandFormat::read).toList());
      default -> throw entry.get("op").expected("an operation that this release knows");
    };
  }

  /**
   * Parses one reading of a feed. A reading that was malformed is stored without components. It is
   * kept because it can affect where the world is flushed.
   */
  private static FeedCommand.Reading reading(Node row) {
    List<Node> parts = row.elements();
    if (parts.size() != 2) {
      throw row.expected("an entity and its components");
    }
    return new FeedCommand.Reading(
        0,
        parts.get(0).value(),
        parts.get(1).value(),
        parts.get(1).isPresent() ? null : "It could not be read.");
  }

  private static Entity player(Node entry) {
    return new Entity(entry.get("player").whole(1, 1, Long.MAX_VALUE));
  }

  private static RelationKey pair(Node pair) {
    return new RelationKey(
        pair.get("graph").text(), pair.get("start").text(), pair.get("end").text());
  }
}
