package dev.orrery.spec.internal.expression.functions;

import dev.orrery.spec.internal.expression.typing.FunctionTable;

/** The operators, functions and methods that every world has. */
public final class BuiltIns {
  /** The table of all built-ins. Nothing is added after this class has been initialised. */
  public static final FunctionTable TABLE = build();

  private BuiltIns() {}

  private static FunctionTable build() {
    FunctionTable table = new FunctionTable(ListFunctions::literal);
    Operators.register(table);
    NumberFunctions.register(table);
    VectorFunctions.register(table);
    EntityFunctions.register(table);
    ListFunctions.register(table);
    MapFunctions.register(table);
    TimeFunctions.register(table);
    CellFunctions.register(table);
    PathFunctions.register(table);
    StatisticsFunctions.register(table);
    return table;
  }
}
