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

/** A world's groups, and the entities that filters choose. */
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

  /** A filter's parts together with those of its group, which must exist. */
  public GroupSpec resolve(FilterSpec filter) {
    return filter.group() == null
        ? filter.parts()
        : groups.get(filter.group(), WorldException.Kind.INVALID).and(filter.parts());
  }

  /** The live set of entities that have and lack the right components, whatever their values. */
  public Group select(FilterSpec filter) {
    GroupSpec all = resolve(filter);
    Group group =
        world
            .group(all.with().toArray(String[]::new))
            .without(all.without().toArray(String[]::new));
    return filter.includeInactive() ? group.including(Inactive.class) : group;
  }

  /** The conditions on values that a filter has, compiled. */
  public List<Formula> conditions(FilterSpec filter) {
    return resolve(filter).where().stream().map(this::condition).toList();
  }

  private Formula condition(Expression where) {
    return new Formula(context, true, scope -> scope.condition(where));
  }

  /** The same as one loop, for a filter that is tested again and again. */
  public Selector selector(FilterSpec filter) {
    GroupSpec all = resolve(filter);
    return new Selector(context, select(filter), all.with(), all.where(), List.of(), false);
  }

  /** Whether the same entities pass a filter's conditions until the world changes. */
  public boolean isRepeatable(FilterSpec filter) {
    return conditions(filter).stream().noneMatch(condition -> condition.uses().isRandom());
  }

  /** Those of these entities that pass a filter's conditions, as part of a read. */
  public List<Entity> passing(FilterSpec filter, List<Entity> entities) {
    List<Entity> passing = entities;
    for (Formula condition : conditions(filter)) {
      condition.begin(context.occasions().inRead());
      passing = passing.stream().filter(condition::test).toList();
    }
    return passing;
  }

  /** The entities that pass all of a filter, in id order. */
  public List<Entity> matches(FilterSpec filter) {
    return passing(filter, select(filter).toList());
  }

  /** A warning for each of these names that is no component; in a strict world, a refusal. */
  public List<String> checkNames(Collection<String> names) {
    List<String> warnings = warnAbout(names);
    if (strict && !warnings.isEmpty()) {
      throw WorldException.invalid(warnings.get(0));
    }
    return warnings;
  }

  /** A warning for each of the first few of these names that is no component. */
  public List<String> warnAbout(Collection<String> names) {
    return names.stream()
        .distinct()
        .filter(name -> world.getComponents().typeOf(name) == null)
        .limit(MAX_WARNINGS)
        .map(name -> context.unknownComponent(name, WorldException.Kind.INVALID).getMessage())
        .toList();
  }
}
