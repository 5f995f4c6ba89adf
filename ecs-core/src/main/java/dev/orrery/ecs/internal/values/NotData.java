package dev.orrery.ecs.internal.values;

/** A class has no form as data. The message gives the cause and the way out, with no full stop. */
public final class NotData extends Exception {
  private static final long serialVersionUID = 1;

  NotData(String reason) {
    super(reason, null, false, false);
  }

  static NotData unknown(Class<?> type) {
    return new NotData(
        "%s is neither a record nor a type that Orrery knows. Make it a record, or name a DataConverter for it in @AsData"
            .formatted(type.getSimpleName()));
  }
}
