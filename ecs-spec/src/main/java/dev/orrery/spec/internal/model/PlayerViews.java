package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.spec.internal.expression.RadiusQuery;
import dev.orrery.spec.internal.expression.Selector;
import dev.orrery.spec.internal.expression.runtime.WorkBudget;
import dev.orrery.spec.internal.expression.typing.Compiled;
import dev.orrery.spec.internal.expression.typing.Context;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Computes what each player sees, by evaluating the views under {@code players.sees}. */
public final class PlayerViews {
  /** Each player has a separate work budget, so that one player cannot use up another's. */
  private static final long WORK_PER_PLAYER = WorkBudget.PER_READ / 10;

  /**
   * The result of one view: the ids of its entities in ascending order, and a column of values for
   * each expression under {@code show}.
   */
  @SuppressWarnings("ArrayRecordComponent") // Never changed or compared, and shared without a copy.
  public record Rows(long[] ids, @Nullable Object[][] columns) {}

  private record View(Selector selector, @Nullable RadiusQuery within, boolean filtered) {
    boolean isTheSameForAll() {
      return within == null && !selector.usesViewer();
    }

    Rows seenBy(Entity player) {
      selector.setViewer(player);
      long[] ids = within == null ? selector.matches() : within.around(player);
      if (within != null && filtered) {
        ids = Arrays.stream(ids).filter(selector::test).toArray();
      }
      return new Rows(ids, selector.columns(ids));
    }
  }

  private final Context context;
  private final Compiled<List<View>> views;

  PlayerViews(Context context, Filters filters, PlayersSpec spec) {
    this.context = context;
    this.views =
        new Compiled<>(
            context,
            () ->
                spec.sees().values().stream()
                    .map(view -> compile(context, filters, view))
                    .toList());
  }

  private static View compile(Context context, Filters filters, PlayersSpec.View view) {
    GroupSpec filter = view.filter();
    Group group = filters.select(new FilterSpec(filter, null, false));
    return new View(
        new Selector(
            context, group, filter.with(), filter.where(), List.copyOf(view.show().values()), true),
        view.within() == null ? null : new RadiusQuery(context, group, view.within()),
        !filter.where().isEmpty());
  }

  void checkUnbroken() {
    Compiled.checkUnbroken("the players' views", views::get);
  }

  /**
   * Begins one read that serves any number of players. The returned function gives a player's views
   * in the order of the spec, and is valid until the world changes.
   */
  public Function<Entity, List<Rows>> begin() {
    context.occasions().beginRead();
    List<View> all = views.get();
    for (View view : all) {
      view.selector.begin(context.occasions().inRead());
      if (view.within != null) {
        view.within.begin(context.occasions().inRead());
      }
    }
    Map<View, Rows> common = new HashMap<>();
    return player -> {
      context.work().allow(WORK_PER_PLAYER);
      return all.stream()
          .map(
              view ->
                  view.isTheSameForAll()
                      ? common.computeIfAbsent(view, same -> view.seenBy(player))
                      : view.seenBy(player))
          .toList();
    };
  }
}
