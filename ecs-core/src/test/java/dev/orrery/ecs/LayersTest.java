package dev.orrery.ecs;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.orrery.ecs.internal.Internal;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Each class of the kernel uses only its own layer and those below it. */
class LayersTest {
  private static final String API = "dev.orrery.ecs";

  /** Lowest first. The rest of the public package lies above all of them. */
  private static final List<String> LAYERS =
      List.of(
          "collections",
          "values",
          "threads",
          "storage",
          "changes",
          "writes",
          "running",
          "space",
          "snapshots",
          "access");

  /** The public types that are plain values, which the layers use too. */
  private static final Set<Class<?>> PUBLIC_VALUES =
      Set.of(
          AsData.class,
          Callbacks.class,
          Change.Kind.class,
          DataConverter.class,
          Emitted.class,
          Entity.class,
          Geometry.class,
          Reference.Option.class,
          Registration.class,
          Row.class,
          SystemFailedException.class,
          Tick.class,
          Type.class,
          Vec2.class,
          Vec3.class,
          WorldException.class);

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages(API);

  @Test
  void noClassDependsOnAHigherLayer() {
    List<Dependency> inKernel =
        CLASSES.stream()
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .filter(use -> use.getTargetClass().getPackageName().startsWith(API))
            .toList();

    assertThat(inKernel)
        .isNotEmpty()
        .filteredOn(use -> layerOf(use.getTargetClass()) > layerOf(use.getOriginClass()))
        .map(Dependency::getDescription)
        .isEmpty();
  }

  @Test
  void thePublicPackageHoldsOnlyWhatUsersCall() {
    assertThat(CLASSES)
        .filteredOn(type -> type.getPackageName().equals(API) && type.isTopLevelClass())
        .isNotEmpty()
        .filteredOn(
            type ->
                !type.getModifiers().contains(JavaModifier.PUBLIC)
                    || type.isAnnotatedWith(Internal.class))
        .map(JavaClass::getSimpleName)
        .containsExactly("package-info");
  }

  private static int layerOf(JavaClass used) {
    JavaClass type = used.getBaseComponentType();
    if (type.getPackageName().equals(Internal.class.getPackageName())) {
      return -1;
    } else if (type.getPackageName().equals(API)) {
      return isPublicValue(type) ? LAYERS.indexOf("values") : LAYERS.size();
    }
    String layer = type.getPackageName().replace(API + ".internal.", "");
    assertThat(LAYERS).as("the layer of %s", type.getName()).contains(layer);
    return LAYERS.indexOf(layer);
  }

  private static boolean isPublicValue(JavaClass type) {
    return PUBLIC_VALUES.contains(type.reflect())
        || type.getEnclosingClass().filter(LayersTest::isPublicValue).isPresent();
  }
}
