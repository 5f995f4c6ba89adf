package dev.orrery.ecs.internal.values;

import static java.util.Objects.requireNonNull;

import dev.orrery.ecs.WorldException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lets a Kotlin class work out the fields that a value leaves out, as a call of its constructor
 * would.
 */
record DefaultArguments(ClassShape shape, List<Bindings.Member> members, Binding whole)
    implements ValueType.Defaults {
  @Override
  public Object complete(Map<String, @Nullable Object> given) {
    Constructor<?> constructor = requireNonNull(shape.withDefaults());
    @Nullable Object[] arguments = new Object[constructor.getParameterCount()];
    int[] masks = new int[arguments.length - members.size() - 1];
    Object value;
    Object again;
    try {
      for (int i = 0; i < members.size(); i++) {
        Binding binding = members.get(i).binding();
        String name = members.get(i).name();
        if (given.containsKey(name) || !shape.parts().get(i).hasDefault()) {
          arguments[i] =
              binding.fromPlain(
                  given.containsKey(name) ? given.get(name) : Values.initial(binding.type));
        } else {
          masks[i / Integer.SIZE] |= 1 << i;
          arguments[i] = Array.get(Array.newInstance(constructor.getParameterTypes()[i], 1), 0);
        }
      }
      for (int i = 0; i < masks.length; i++) {
        arguments[members.size() + i] = masks[i];
      }
      value = requireNonNull(whole.toPlain(constructor.newInstance(arguments)));
      again = requireNonNull(whole.toPlain(constructor.newInstance(arguments)));
    } catch (ReflectiveOperationException | RuntimeException e) {
      Throwable refusal =
          e instanceof java.lang.reflect.InvocationTargetException
              ? requireNonNull(e.getCause())
              : e;
      throw WorldException.invalid("its class refuses the value: " + refusal.getMessage());
    }
    checkRepeats(value, again);
    return value;
  }

  /** A replay works the defaults out again, so a random id or the time of day would change. */
  private void checkRepeats(Object value, Object again) {
    for (ValueType.Field field : whole.type.fields) {
      if (!Objects.equals(Values.field(value, field), Values.field(again, field))) {
        throw WorldException.invalid(
            "the default of '"
                + field.name()
                + "' differs each time, so a replay could not repeat it. Give the field a value.");
      }
    }
  }
}
