package dev.orrery.service.internal.settings;

import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.diagnostics.FailureAnalyzedException;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.convert.ConversionException;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.ClassUtils;
import org.springframework.util.unit.DataSize;

/**
 * Fails start-up with a cause and a suggested action if a setting under {@code orrery} is unknown
 * or invalid. Boot by itself would ignore a misspelt name, and would print an invalid value, which
 * may be a secret.
 */
final class SettingsCheck implements BeanFactoryPostProcessor, Ordered {
  private static final ConfigurationPropertyName ROOT = ConfigurationPropertyName.of("orrery");

  private final Environment environment;

  SettingsCheck(Environment environment) {
    this.environment = environment;
  }

  /** Runs before the unordered post-processors, which read these settings. */
  @Override
  public int getOrder() {
    return 0;
  }

  @Override
  public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
    Map<Class<?>, String> prefixes = new LinkedHashMap<>();
    for (String bean : beans.getBeanDefinitionNames()) {
      Class<?> type = beans.getType(bean, false);
      ConfigurationProperties holder =
          type == null
              ? null
              : AnnotatedElementUtils.getMergedAnnotation(type, ConfigurationProperties.class);
      if (type != null && holder != null && (holder.prefix() + ".").startsWith(ROOT + ".")) {
        prefixes.put(type, holder.prefix());
      }
    }
    checkNames(new KnownSettings(prefixes));
    prefixes.forEach(this::checkValues);
  }

  private void checkNames(KnownSettings known) {
    for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
      if (source instanceof IterableConfigurationPropertySource names) {
        boolean variables = source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource;
        for (ConfigurationPropertyName name : names.filter(ROOT::isAncestorOf)) {
          if (variables ? known.refusesVariable(name) : known.refuses(name)) {
            throw new FailureAnalyzedException(
                "There is no setting %s%s."
                    .formatted(name, place(source.getConfigurationProperty(name))),
                known.advise(name));
          }
        }
      }
    }
  }

  private void checkValues(Class<?> type, String prefix) {
    try {
      if (type.isRecord()) {
        Binder.get(environment).bindOrCreate(prefix, type);
      }
    } catch (BindException e) {
      throw explain(e);
    }
  }

  private static RuntimeException explain(BindException failure) {
    Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
    if (cause instanceof FailureAnalyzedException explained) {
      return explained;
    }
    ConfigurationProperty given = failure.getProperty();
    if (failure.getCause() instanceof ConversionException && given != null) {
      Class<?> type = failure.getTarget().getType().toClass();
      String form = formOf(ClassUtils.resolvePrimitiveIfNecessary(type));
      return form == null
          ? new FailureAnalyzedException(
              "%s%s is no single setting.".formatted(given.getName(), place(given)),
              "Set the names under it instead.")
          : new FailureAnalyzedException(
              "%s%s cannot be '%s'.".formatted(given.getName(), place(given), given.getValue()),
              "Write " + form + ", or leave it out for the default.");
    }
    return new FailureAnalyzedException(
        "Cannot use %s: %s".formatted(failure.getName(), cause.getMessage()),
        "Correct the setting, or leave it out for the default.");
  }

  private static @Nullable String formOf(Class<?> type) {
    if (type.isEnum()) {
      return "one of " + Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT);
    }
    return Map.of(
            DataSize.class, "a size such as 512KB or 64MB",
            Duration.class, "a time such as 500ms, 15s or 2h",
            Boolean.class, "true or false",
            Integer.class, "a whole number of at most 2147483647, in digits alone",
            Long.class, "a whole number, in digits alone",
            Double.class, "a number such as 0.5")
        .get(type);
  }

  /** Returns the origin of a setting in parentheses, or an empty string if it is unknown. */
  private static String place(@Nullable ConfigurationProperty property) {
    if (property != null && property.getOrigin() instanceof PropertySourceOrigin source) {
      Object place =
          Objects.requireNonNullElse(source.getOrigin(), source.getPropertySource().getName());
      return " (from " + place + ")";
    }
    return "";
  }
}
