package dev.orrery.spec.internal.model;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import dev.orrery.hierarchy.Inactive;
import dev.orrery.spec.internal.data.Catalog;
import dev.orrery.spec.internal.data.Node;
import dev.orrery.spec.internal.expression.Formula;
import dev.orrery.spec.internal.expression.Selector;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Compiled;
import dev.orrery.spec.internal.expression.typing.Context;
import java.util.Collection;
import java.util.List;

/** Holds a world's groups, which are named filters, and finds the entities that match a filter. */
public final class Filters {
  private static final int MAX_WARNINGS = 16;

  private final Context context;
  private final World world;
  private final boolean strict;
  private final Catalog<GroupSpec> groups;

  Filters(Context context, boolean strict, int limit) {
    this.context = context;
    this.world = context.world();
    this.strict = strict;
    this.groups = new Catalog<>(world, "group", limit);
  }

  /** The named filters. */
  public Catalog<GroupSpec> groups() {
    return groups;
  }

  /** Adds or replaces a group, and tells whether it is new. */
  public boolean define(String name, Node node) {
    GroupSpec group = GroupSpec.parse(node);
    node.at(() -> checkNames(group.names()));
    group.where().forEach(this::condition);
    return node.at(() -> groups.put(Node.checkName(name), group));
  }

  void checkUnbroken() {
    groups
        .all()
        .forEach(
            (name, group) ->
                Compiled.checkUnbroken(
                    "the group '" + name + "'", () -> group.where().forEach(this::condition)));
  }

  /** Combines a filter's inline conditions with those of its named group, which must exist. */
  public GroupSpec resolve(FilterSpec filter) {
    return filter.group() == null
        ? filter.parts()
        : groups.get(filter.group(), WorldException.Kind.INVALID).and(filter.parts());
  }

  /**
   * Returns the live set of entities that match a filter's {@code with} and {@code without}. Its
   * {@code where} is not applied.
   */
  public Group select(FilterSpec filter) {
    GroupSpec all = resolve(filter);
    Group group =
        world
            .group(all.with().toArray(String[]::new))
            .without(all.without().toArray(String[]::new));
    return filter.includeInactive() ? group.including(Inactive.class) : group;
  }

  /** Compiles a filter's {@code where} conditions. */
  public List<Formula> conditions(FilterSpec filter) {
    return resolve(filter).where().stream().map(this::condition).toList();
  }

  private Formula condition(Expression where) {
    return new Formula(context, true, scope -> scope.condition(where));
  }

  /**
   * Compiles a filter into a single loop over the entities, for a filter that is evaluated
   * repeatedly.
   */
  public Selector selector(FilterSpec filter) {
    GroupSpec all = resolve(filter);
    return new Selector(context, select(filter), all.with(), all.where(), List.of(), false);
  }

  /**
   * Whether a filter's conditions use no randomness, so that its result can be cached until the
   * world changes.
   */
  public boolean isRepeatable(FilterSpec filter) {
    return conditions(filter).stream().noneMatch(condition -> condition.uses().isRandom());
  }

  /**
   * Returns the given entities that satisfy a filter's {@code where} conditions. Call it during a
   * read.
   */
  public List<Entity> passing(FilterSpec filter, List<Entity> entities) {
    List<Entity> passing = entities;
    for (Formula condition : conditions(filter)) {
      condition.begin(context.occasions().inRead());
      passing = passing.stream().filter(condition::test).toList();
    }
    return passing;
  }

  /** Returns the entities that match the whole filter, in id order. */
  public List<Entity> matches(FilterSpec filter) {
    return passing(filter, select(filter).toList());
  }

  /**
   * Returns warnings for unknown component names, as {@link #warnAbout} does. In a strict world, it
   * throws instead.
   */
  public List<String> checkNames(Collection<String> names) {
    List<String> warnings = warnAbout(names);
    if (strict && !warnings.isEmpty()) {
      throw WorldException.invalid(warnings.get(0));
    }
    return warnings;
  }

  /** Returns a warning for each unknown component name, up to a small limit. */
  public List<String> warnAbout(Collection<String> names) {
    return names.stream()
        .distinct()
        .filter(name -> world.getComponents().typeOf(name) == null)
        .limit(MAX_WARNINGS)
        .map(name -> context.unknownComponent(name, WorldException.Kind.INVALID).getMessage())
        .toList();
  }
}
