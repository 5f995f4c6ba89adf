package dev.orrery.fuzz;

import dev.orrery.spec.internal.data.Json;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Changes a document's tree, since changes to its text would seldom get past the syntax. */
final class Edits {
  private static final int MAX_EDITS = 4;

  private static final List<@Nullable Object> ODDITIES =
      Arrays.asList(
          null,
          true,
          0L,
          -1L,
          1000L,
          Long.MAX_VALUE,
          0.5,
          1e300,
          Double.NaN,
          Double.MIN_VALUE,
          "",
          " ",
          "1e999999999",
          "a.b",
          "é😀",
          "_prefab",
          "inactive",
          "worldTransform",
          "linkedTo",
          "parent",
          "copy",
          "strict",
          "dt",
          "tickRate",
          "enabled",
          "%s",
          List.of(),
          Map.of());

  private Edits() {}

  /** Tests a copy of the tree with the edits that the choices give, and shows it if that fails. */
  static void check(@Nullable Object tree, Choices choices, Consumer<@Nullable Object> test) {
    Object edited = copy(tree);
    for (int i = 0; i < MAX_EDITS && choices.hasMore(); i++) {
      edit(edited, choices);
    }
    try {
      test.accept(edited);
    } catch (RuntimeException | Error fault) {
      System.err.println("The document: " + Json.toText(edited));
      throw fault;
    }
  }

  /** A value in the tree, and the ways to put another in its place or beside it. */
  private record Place(
      @Nullable Object value, Consumer<@Nullable Object> replace, Consumer<String> rename) {}

  private static void edit(@Nullable Object tree, Choices choices) {
    List<Place> places = new ArrayList<>();
    List<String> words = new ArrayList<>();
    collect(tree, places, words);
    ODDITIES.stream().filter(String.class::isInstance).forEach(word -> words.add((String) word));
    Place place = choices.of(places);
    switch (choices.below(6)) {
      case 0 -> place.replace.accept(copy(ODDITIES.get(choices.below(ODDITIES.size()))));
      case 1 -> place.replace.accept(copy(choices.of(places).value));
      case 2 -> place.replace.accept(choices.of(words));
      case 3 -> place.replace.accept(Grammar.expression(choices));
      case 4 -> place.rename.accept(Grammar.expression(choices));
      default -> place.rename.accept(choices.of(words));
    }
  }

  @SuppressWarnings("unchecked") // Documents hold nothing else.
  private static void collect(@Nullable Object tree, List<Place> places, List<String> words) {
    if (tree instanceof Map<?, ?>) {
      Map<String, @Nullable Object> map = (Map<String, @Nullable Object>) tree;
      map.forEach(
          (key, value) -> {
            words.add(key);
            places.add(
                new Place(
                    value, other -> map.put(key, other), name -> map.put(name, map.remove(key))));
            collect(value, places, words);
          });
    } else if (tree instanceof List<?>) {
      List<@Nullable Object> list = (List<@Nullable Object>) tree;
      for (int i = 0; i < list.size(); i++) {
        int index = i;
        places.add(new Place(list.get(i), other -> list.set(index, other), list::add));
        collect(list.get(i), places, words);
      }
    }
  }

  private static @Nullable Object copy(@Nullable Object tree) {
    if (tree instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach((key, value) -> copy.put(key, copy(value)));
      return copy;
    }
    return tree instanceof List<?> list
        ? new ArrayList<>(list.stream().map(Edits::copy).toList())
        : tree;
  }
}
