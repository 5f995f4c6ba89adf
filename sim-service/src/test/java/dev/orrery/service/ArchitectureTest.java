package dev.orrery.service;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.orrery.spec.internal.expression.syntax.Expression;
import dev.orrery.spec.internal.rules.Probes;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String CORE = "dev.orrery.ecs..";
  private static final String KERNEL = "dev.orrery.ecs.internal..";
  private static final String HIERARCHY = "dev.orrery.hierarchy..";
  private static final String GRAPH = "dev.orrery.graph..";
  private static final String SPEC = "dev.orrery.spec..";
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.orrery");

  /** Each package is checked by itself, since a rule that finds no classes fails. */
  private static void forbid(List<String> packages, String... others) {
    for (String name : packages) {
      noClasses()
          .that()
          .resideInAPackage(name)
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(others)
          .check(CLASSES);
    }
  }

  @Test
  void thereIsNoSpringBelowTheService() {
    forbid(
        List.of(CORE, HIERARCHY, GRAPH, SPEC),
        "org.springframework..",
        "jakarta..",
        "dev.orrery.service..");
  }

  @Test
  void thereIsNoJacksonBelowTheSpec() {
    forbid(List.of(CORE, HIERARCHY, GRAPH), "tools.jackson..", "com.fasterxml..", SPEC);
  }

  @Test
  void hierarchyAndGraphAreUnknownToCoreAndToEachOther() {
    forbid(List.of(CORE, HIERARCHY), GRAPH);
    forbid(List.of(CORE, GRAPH), HIERARCHY);
  }

  @Test
  void packagesFormNoCycle() {
    // The kernel's public package has classes at two levels, which its LayersTest holds one by one.
    slices()
        .matching("dev.orrery.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(resideInAPackage(KERNEL), resideInAPackage("dev.orrery.ecs"))
        .check(CLASSES);
  }

  @Test
  void otherModulesReachTheKernelOnlyThroughItsAccessPackage() {
    noClasses()
        .that()
        .resideOutsideOfPackage(CORE)
        .should()
        .dependOnClassesThat(
            resideInAPackage(KERNEL)
                .and(resideOutsideOfPackage("dev.orrery.ecs.internal.access"))
                .and(resideOutsideOfPackage("dev.orrery.ecs.internal")))
        .check(CLASSES);
  }

  @Test
  void theServiceDoesNotReachIntoTheCompilerOrTheRuleEngine() {
    noClasses()
        .that()
        .resideInAPackage("dev.orrery.service..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage(
                    "dev.orrery.spec.internal.expression..", "dev.orrery.spec.internal.rules..")
                .and(not(belongToAnyOf(Expression.class, Probes.class))))
        .check(CLASSES);
  }

  @Test
  void namesSayWhatAClassIs() {
    noClasses()
        .should()
        .haveNameMatching(".*(Utils?|Manager|Helper|Impl)|.*[.$](System|Component)")
        .check(CLASSES);
  }
}
