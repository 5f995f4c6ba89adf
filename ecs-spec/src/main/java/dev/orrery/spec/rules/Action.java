package dev.orrery.spec.rules;

import java.util.List;

/** One step of a rule. It evaluates its expressions in the current turn, and notes its effects. */
interface Action {
  void run(Effects effects);

  static Action all(List<Action> actions) {
    Action[] steps = actions.toArray(Action[]::new);
    return steps.length == 1
        ? steps[0]
        : effects -> {
          for (Action step : steps) {
            step.run(effects);
          }
        };
  }
}
