package dev.orrery.service.internal.settings;

import static java.util.stream.Collectors.joining;

import dev.orrery.ecs.WorldException;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.core.ResolvableType;

/**
 * The set of valid setting names, derived by reflection from the configuration properties records.
 * In a name, {@code *} stands for a map key.
 */
final class KnownSettings {
  /**
   * Matches the environment variables that Kubernetes sets for a service with a name such as {@code
   * orrery-store}.
   */
  private static final Pattern SERVICE_LINK = Pattern.compile(".*\\.(port|service)(\\..*)?");

  /** Maps each setting's name to a pattern of the spellings that bind to it. */
  private final SortedMap<String, Pattern> names = new TreeMap<>();

  KnownSettings(Map<Class<?>, String> prefixes) {
    prefixes.forEach(
        (type, prefix) -> add(prefix, ResolvableType.forClass(type.isRecord() ? type : Map.class)));
  }

  private void add(String name, ResolvableType type) {
    Class<?> raw = type.toClass();
    if (raw.isRecord()) {
      for (RecordComponent part : raw.getRecordComponents()) {
        add(
            name + "." + DataObjectPropertyName.toDashedForm(part.getName()),
            ResolvableType.forType(part.getGenericType()));
      }
    } else if (raw == Map.class && type.getGeneric(1).toClass().isRecord()) {
      add(name + ".*", type.getGeneric(1));
    } else {
      // The dash is a dot in ORRERY_LIMITS_BODY_SIZE, and is gone in ORRERY_LIMITS_BODYSIZE.
      String form = name.replace(".", "\\.").replace("*", ".+").replace("-", "\\.?");
      boolean holdsMore = raw == Map.class || Collection.class.isAssignableFrom(raw);
      names.put(name, Pattern.compile(holdsMore ? form + "(\\..+)?" : form));
    }
  }

  private static String plain(ConfigurationPropertyName name) {
    return IntStream.range(0, name.getNumberOfElements())
        .mapToObj(i -> name.getElement(i, ConfigurationPropertyName.Form.UNIFORM))
        .collect(joining("."));
  }

  /** Returns whether a name from a file or a command-line argument matches no setting. */
  boolean refuses(ConfigurationPropertyName name) {
    String plain = plain(name);
    return names.entrySet().stream()
        .noneMatch(
            known ->
                (known.getValue().matcher(plain).matches() && !splits(known.getKey(), plain))
                    // An empty YAML mapping appears as a property with the name of the group.
                    || known.getKey().replace("-", "").startsWith(plain + "."));
  }

  /**
   * Returns whether the name has a dot in place of a dash, which Boot accepts only in environment
   * variables.
   */
  private static boolean splits(String known, String plain) {
    String last = known.substring(known.lastIndexOf('.') + 1);
    return last.contains("-") && !plain.contains(last.replace("-", ""));
  }

  /**
   * Returns whether an environment variable is in one of our groups of settings but matches none of
   * them. Others, such as ORRERY_URL, may belong to another program.
   */
  boolean refusesVariable(ConfigurationPropertyName name) {
    String plain = plain(name);
    return name.getNumberOfElements() > 2
        && inGroupOf(name).findAny().isPresent()
        && !SERVICE_LINK.matcher(plain).matches()
        && names.values().stream().noneMatch(form -> form.matcher(plain).matches());
  }

  private Stream<String> inGroupOf(ConfigurationPropertyName name) {
    return names.keySet().stream().filter(known -> known.startsWith(name.chop(2) + "."));
  }

  String advise(ConfigurationPropertyName name) {
    String text = name.toString().toLowerCase(Locale.ROOT);
    String group = name.chop(2) + ".";
    // Compare without the group's prefix, which would make all names in the group look similar.
    Collection<String> near =
        inGroupOf(name).map(known -> known.substring(group.length())).toList();
    if (near.isEmpty() || !text.startsWith(group)) {
      String nearest = WorldException.nearest(text, names.keySet());
      return nearest != null
          ? "Did you mean " + nearest + "? Correct it, or take it out."
          : "Take it out, or use one of: " + String.join(", ", names.keySet()) + ".";
    }
    String nearest = WorldException.nearest(text.substring(group.length()), near);
    return nearest != null
        ? "Did you mean " + group + nearest + "? Correct it, or take it out."
        : "Take it out, or use one of those under %s: %s."
            .formatted(name.chop(2), String.join(", ", near));
  }
}
