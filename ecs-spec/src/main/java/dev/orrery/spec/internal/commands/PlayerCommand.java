package dev.orrery.spec.internal.commands;

import dev.orrery.ecs.Entity;
import dev.orrery.spec.internal.data.Json;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.model.Simulation;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The commands that players send. The host checks a player's ticket before it creates one. */
public sealed interface PlayerCommand extends Command {
  /**
   * Joins or rejoins the world. The outcome is the player's entity.
   *
   * @param account the authenticated account; null for an anonymous player
   * @param ticket the digest of the new ticket
   */
  record Join(String name, @Nullable String account, String ticket) implements PlayerCommand {
    private static final Pattern NAME = Pattern.compile("[^\\p{Cc}\\p{Cs}]{1,64}");

    /** Returns a player's name, and throws unless it is a short line of text. */
    public static String checkName(Node name) {
      if (!name.isPresent() || name.text().isBlank() || !NAME.matcher(name.text()).matches()) {
        throw name.refuse(
            "A player needs a name of 1 to 64 characters on one line, such as {name: Ann}.");
      }
      return name.text();
    }

    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      Entity entity = simulation.requirePlayers().join(name, account, ticket);
      return () -> new Outcome(true, entity);
    }
  }

  /** Calls one of the rules that are listed under {@code players.calls}. */
  record Call(Entity player, String rule, Node arguments) implements PlayerCommand {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      long tick = simulation.world().getTick();
      List<?> heard =
          simulation.requirePlayers().call(player, rule, arguments).stream()
              .map(event -> Json.heard(tick, event))
              .toList();
      return () -> new Outcome(false, Json.object("tick", tick, "emitted", heard));
    }
  }

  /** Removes a player who has left or has been away for too long. */
  record Leave(Entity player) implements PlayerCommand {
    @Override
    public Supplier<Outcome> applyTo(Simulation simulation) {
      simulation.requirePlayers().leave(player);
      return Outcome.NOTHING;
    }
  }
}
