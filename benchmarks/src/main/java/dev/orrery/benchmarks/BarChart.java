package dev.orrery.benchmarks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Draws ratios as bars that grow from 1 on a logarithmic axis, so that a loss points left. */
final class BarChart {
  /** One ratio. Bars of one group stand together, each under its own label. */
  record Bar(String group, String label, double ratio, double target) {}

  private static final int WIDTH = 920;
  private static final int LEFT = 400;
  private static final int RIGHT = 850;
  private static final int TOP = 72;
  private static final int BAR = 14;
  private static final int GAP = 10;

  private final StringBuilder svg = new StringBuilder();
  private final int leastPower;
  private final int mostPower;

  private BarChart(List<Bar> bars) {
    double least = 0.5;
    double most = 2;
    for (Bar bar : bars) {
      least = Math.min(least, Math.min(bar.ratio, bar.target));
      most = Math.max(most, Math.max(bar.ratio, bar.target));
    }
    leastPower = (int) Math.floor(log2(least));
    mostPower = (int) Math.ceil(log2(most));
  }

  static String svg(String title, List<Bar> bars) {
    return new BarChart(bars).draw(title, bars);
  }

  private String draw(String title, List<Bar> bars) {
    Map<String, List<Bar>> groups =
        bars.stream()
            .collect(Collectors.groupingBy(Bar::group, LinkedHashMap::new, Collectors.toList()));
    int bottom = TOP + bars.size() * BAR + groups.size() * GAP;
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' role='img' font-family='sans-serif' font-size='11' fill='#222'>",
        WIDTH, bottom + 10);
    add("<title>%s</title><rect width='100%%' height='100%%' fill='#fff'/>", escape(title));
    add("<text x='12' y='22' font-size='15' font-weight='bold'>%s</text>", escape(title));
    add(
        "<text x='12' y='40'>Right is better. A black mark is the target; orange bars miss it.</text>");
    for (int power = leastPower; power <= mostPower; power++) {
      double x = x(Math.pow(2, power));
      add("<path d='M%.1f %dV%d' stroke='%s'/>", x, TOP - 6, bottom, power == 0 ? "#555" : "#ddd");
      String label = power < 0 ? "1/" + (1 << -power) : Integer.toString(1 << power);
      add("<text x='%.1f' y='%d' text-anchor='middle'>%s ×</text>", x, TOP - 10, label);
    }
    int y = TOP;
    for (Map.Entry<String, List<Bar>> group : groups.entrySet()) {
      int middle = y + group.getValue().size() * BAR / 2;
      add("<text x='12' y='%d' font-size='12'>%s</text>", middle + 4, escape(group.getKey()));
      for (Bar bar : group.getValue()) {
        draw(bar, y);
        y += BAR;
      }
      y += GAP;
    }
    return svg.append("</svg>\n").toString();
  }

  private void draw(Bar bar, int y) {
    int baseline = y + BAR - 4;
    add(
        "<text x='%d' y='%d' text-anchor='end' fill='#666'>%s</text>",
        LEFT - 8, baseline, escape(bar.label));
    add(
        "<rect x='%.1f' y='%d' width='%.1f' height='%d' fill='%s'/>",
        Math.min(x(1), x(bar.ratio)),
        y + 1,
        Math.abs(x(bar.ratio) - x(1)),
        BAR - 2,
        bar.ratio >= bar.target ? "#3b7dc4" : "#e8862a");
    add("<path d='M%.1f %dv%d' stroke='#000' stroke-width='2'/>", x(bar.target), y, BAR);
    add("<text x='%d' y='%d' text-anchor='end'>%.2f ×</text>", WIDTH - 12, baseline, bar.ratio);
  }

  private double x(double ratio) {
    return LEFT + (log2(ratio) - leastPower) / (mostPower - leastPower) * (RIGHT - LEFT);
  }

  private static double log2(double value) {
    return Math.log(value) / Math.log(2);
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;");
  }

  private void add(String pattern, Object... values) {
    svg.append(String.format(Locale.ROOT, pattern, values)).append('\n');
  }
}
