package dev.orrery.cluster.internal;

import dev.orrery.service.testing.Promises;
import java.io.IOException;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.ResolvableType;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.util.ClassUtils;

/**
 * Holds the properties to checks/api/properties.txt. Only this module sees those of all modules.
 */
class PropertyPromisesTest {
  private final List<String> lines = new ArrayList<>();

  @Test
  void eachListedPropertyKeepsItsTypeAndDefault() throws IOException, ClassNotFoundException {
    var scanner = new ClassPathScanningCandidateComponentProvider(false);
    scanner.addIncludeFilter(new AnnotationTypeFilter(ConfigurationProperties.class));
    for (var found : scanner.findCandidateComponents("dev.orrery")) {
      Class<?> holder = Class.forName(found.getBeanClassName());
      addParts(holder.getAnnotation(ConfigurationProperties.class).value(), holder);
    }
    Promises.assertKept("properties.txt", lines);
  }

  private void addParts(String prefix, Class<?> record) {
    for (Parameter part : BeanUtils.getResolvableConstructor(record).getParameters()) {
      add(
          prefix + "." + DataObjectPropertyName.toDashedForm(part.getName()),
          ResolvableType.forType(part.getParameterizedType()),
          part.getAnnotation(DefaultValue.class));
    }
  }

  private void add(String name, ResolvableType type, DefaultValue preset) {
    Class<?> raw = ClassUtils.resolvePrimitiveIfNecessary(type.toClass());
    if (raw.isRecord()) {
      addParts(name, raw);
    } else if (raw == Map.class) {
      add(name + ".*", type.getGeneric(1), null);
    } else {
      String value = preset == null ? "" : String.join(",", preset.value());
      lines.add(name + ": " + raw.getSimpleName() + (value.isEmpty() ? "" : " = " + value));
    }
  }
}
