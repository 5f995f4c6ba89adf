package dev.orrery.hierarchy;

import dev.orrery.ecs.World;
import dev.orrery.ecs.WorldException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns trees of {@link Authoring} objects into entities. It holds only what was registered, so one
 * serves any number of worlds and scenes.
 *
 * <p>A part is handled by what was registered for its own class, or else for the first registered
 * supertype. {@link Transform} and {@link Disabled} parts become those components.
 */
public final class Conversion {
  private final Map<Class<?>, BiConsumer<Object, ConversionContext>> converters =
      new LinkedHashMap<>();
  private final Map<Class<?>, Function<Object, Collection<? extends @Nullable Authoring>>>
      declarations = new LinkedHashMap<>();

  /** Begins a conversion that knows only the parts of the hierarchy itself. */
  public Conversion() {
    converter(Transform.class, (part, context) -> context.set(part));
    converter(Disabled.class, (part, context) -> context.set(part));
  }

  /** Says how parts of a class are converted, in place of any earlier way, and returns this. */
  public <T> Conversion converter(Class<T> type, BiConsumer<T, ConversionContext> converter) {
    converters.put(type, (part, context) -> converter.accept(type.cast(part), context));
    return this;
  }

  /**
   * Says which prefabs the parts of a class refer to, in place of any earlier way, and returns
   * this. Nulls, repeats and objects of the scene itself are ignored.
   */
  public <T> Conversion prefabs(
      Class<T> type, Function<T, ? extends Collection<? extends @Nullable Authoring>> references) {
    declarations.put(type, part -> references.apply(type.cast(part)));
    return this;
  }

  /** Converts one object, as {@link #convert(World, List)} does. */
  public ConversionResult convert(World world, Authoring object) {
    return convert(world, List.of(object));
  }

  /**
   * Converts these objects, their descendants and the prefabs that they declare, as one {@link
   * World#atomically}: if anything throws, the world is untouched. Every object has its primary
   * entity, named and under its parent's, before any converter runs. Converters run in pre-order,
   * the scene first. The prefabs are then marked and listed in {@link Hierarchy#prefabs}.
   *
   * @throws WorldException if an object is in the trees twice
   */
  public ConversionResult convert(World world, List<Authoring> scene) {
    Hierarchy hierarchy = Hierarchy.of(world);
    Outline outline = new Outline(scene, this::declaredBy);
    return world.atomically(
        () -> {
          ConversionResult result = new ConversionResult();
          for (Authoring object : outline.objects) {
            result.add(object, world.blueprint().set(Hierarchy.NAME, object.getName()).spawn());
          }
          outline.parents.forEach(
              (child, parent) ->
                  hierarchy.setParent(result.primaryEntity(child), result.primaryEntity(parent)));
          convertParts(world, outline.objects, result);
          hierarchy.prefabs.addAll(outline.prefabs.stream().map(result::primaryEntity).toList());
          return result;
        });
  }

  private void convertParts(World world, Set<Authoring> objects, ConversionResult result) {
    ListComponents lists = new ListComponents(world);
    for (Authoring object : objects) {
      ConversionContext context = new ConversionContext(world, object, result, lists);
      for (Object part : object.getParts()) {
        BiConsumer<Object, ConversionContext> converter = registered(converters, part);
        if (converter == null) {
          result.drop(object, part);
        } else {
          converter.accept(part, context);
        }
      }
    }
    lists.write();
  }

  private Collection<? extends @Nullable Authoring> declaredBy(Object part) {
    var references = registered(declarations, part);
    return references == null ? List.of() : references.apply(part);
  }

  private static <V> @Nullable V registered(Map<Class<?>, V> byClass, Object part) {
    V own = byClass.get(part.getClass());
    if (own != null) {
      return own;
    }
    for (Map.Entry<Class<?>, V> candidate : byClass.entrySet()) {
      if (candidate.getKey().isInstance(part)) {
        return candidate.getValue();
      }
    }
    return null;
  }
}
