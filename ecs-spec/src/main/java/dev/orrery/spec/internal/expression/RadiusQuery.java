package dev.orrery.spec.internal.expression;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.Entity;
import dev.orrery.ecs.Group;
import dev.orrery.ecs.Vec2;
import dev.orrery.ecs.Vec3;
import dev.orrery.ecs.internal.access.WorldAccess;
import dev.orrery.spec.internal.expression.codegen.Expr;
import dev.orrery.spec.internal.expression.functions.NearHits;
import dev.orrery.spec.internal.expression.runtime.Program;
import dev.orrery.spec.internal.expression.runtime.Sort;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.expression.typing.Context;
import dev.orrery.spec.internal.expression.typing.Term;
import dev.orrery.spec.internal.expression.typing.Unit;
import java.util.Arrays;
import java.util.List;

/** Finds the members of a group within some distance of an entity, as {@code near} would. */
public final class RadiusQuery {
  private final WorldAccess world;
  private final Term position;
  private final Term radius;
  private final Program program;
  private final NearHits near;

  /**
   * Compiles the radius expression, in which both {@code self} and {@code viewer} name the entity
   * at the centre.
   */
  public RadiusQuery(Context context, Group group, Expression distance) {
    Unit unit = new Unit(context, true);
    Expr self = requireNonNull(unit.self);
    this.world = context.world().access();
    this.radius = unit.scope().with("viewer", self).of(Sort.FLOAT, distance);
    this.position =
        distance.explaining(() -> unit.term(unit.reads.position(self, distance.syntax)));
    this.program = unit.link();
    this.near = new NearHits(context, group);
  }

  /**
   * Selects the random stream and reloads resources. Call it before searching, and again whenever
   * the world has changed.
   */
  public void begin(long stream) {
    program.begin(stream);
  }

  /**
   * Returns the sorted ids of the members within the radius, without excluding the centre entity.
   * The result is empty if that entity has no position or the radius is null.
   */
  public long[] around(Entity centre) {
    program.turn(centre.id(), world.locate(centre.id()));
    Object at = position.value();
    Vec3 point = at instanceof Vec2 flat ? new Vec3(flat.x(), flat.y(), 0) : (Vec3) at;
    if (point == null || !(radius.value() instanceof Double reach)) {
      return new long[0];
    }
    near.around(point.x(), point.y(), point.z(), reach, -1);
    List<Entity> found = near.toList();
    long[] ids = new long[found.size()];
    Arrays.setAll(ids, i -> found.get(i).id());
    return ids;
  }
}
