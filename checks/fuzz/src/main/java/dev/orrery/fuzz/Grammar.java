package dev.orrery.fuzz;

import java.util.List;
import java.util.stream.Stream;

/**
 * Writes expressions that parse, with no regard to their types, for the world of {@link Garden}.
 */
final class Grammar {
  private static final int MAX_DEPTH = 5;
  private static final char HOLE = '#';

  private static final List<String> ATOMS =
      split(
          """
          1; 0; -1; 3; 2.5; 0.0; 1e308; 9223372036854775807; true; false; null; 'a'; ''; 'ant'; []
          self; o; position; height; hp; hp.now; hp.max; foe; sick; alive; label; path; friends; memo
          grid; res.gold; res.queen; res.names; tick; time; dt; pi; index; old.hp; args.n; parent
          transform; relation; random(); adjacent(); emptyCell(); children(); descendants(); depth()
          outgoing('likes'); incoming('likes'); entities(hp); entities(position); range(3)
          here; scent; cells(); spaceSize(); due(); neighbours('likes'); emptyCell(hp); result""");

  private static final List<String> FORMS =
      split(
          """
          (# + #); (# - #); (# * #); (# / #); (# % #); (-#); (!#); (# && #); (# || #); (# ? # : #)
          (# == #); (# != #); (# < #); (# >= #); (# in #); #[#]; [#]; [#, #]; has(#); coalesce(#, #)
          #.x; #.z; #.now; #.hp; #.position; #.foe; #.sick; #.path; #.memo; #.id; #.key; #.label
          abs(#); min(#, #); max(#, #); sqrt(#); pow(#, #); exp(#); log(#); sin(#); atan2(#, #)
          lerp(#, #, #); floor(#); ceil(#); round(#); int(#); float(#); string(#); clamp(#, #, #)
          vec2(#, #); vec3(#, #, #); length(#); dot(#, #); normalize(#); offset(#, #); distance(#, #)
          toward(#, #, #); confine(#); random(#, #); randomInt(#, #); normal(#, #); exponential(#)
          chance(#); entity(#); near(#); near(#, #); #.children(); #.depth(); #.outgoing(#); range(# % 9)
          #.size(); #.first(); #.pick(); #.take(#); #.drop(#); #.with(hp); #.without(#); #.contains(#)
          #.startsWith(#); #.filter(o, #); #.map(o, #); #.sortBy(o, #); #.exists(o, #); #.all(o, #)
          #.sum(o, #); #.avg(o, #); #.min(o, #); #.max(o, #); #.minBy(o, #); #.maxBy(o, #)
          scent[#]; wall[#]; cells(#, 1); cells(#, #); path(#, #, o, #); route('likes', #, #, o, #); twice(#)
          #.fold(result, #, o, #); #.flatMap(o, #); #.distinct(); #.shuffle(); #.last(); #.indexOf(#)
          #.pickBy(o, #); #.median(); #.quantile(o, #, #); #.stddev(o, #); div(#, #); sign(#); tanh(#)
          asin(#); log10(#); poisson(#); binomial(#, #); rotate(#, #)""");

  private Grammar() {}

  private static List<String> split(String text) {
    return Stream.of(text.split("[;\n]", -1)).map(String::strip).toList();
  }

  static String expression(Choices choices) {
    StringBuilder text = new StringBuilder();
    write(choices, MAX_DEPTH, text);
    return text.toString();
  }

  private static void write(Choices choices, int depth, StringBuilder text) {
    int choice = choices.below(ATOMS.size() + (depth == 0 ? 0 : FORMS.size()));
    String form = choice < ATOMS.size() ? ATOMS.get(choice) : FORMS.get(choice - ATOMS.size());
    for (int i = 0; i < form.length(); i++) {
      if (form.charAt(i) == HOLE) {
        write(choices, depth - 1, text);
      } else {
        text.append(form.charAt(i));
      }
    }
  }
}
