package dev.orrery.spec.internal.document;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Parses one YAML document from the events of SnakeYAML Engine, and resolves its anchors, aliases
 * and merge keys.
 */
final class YamlReader {
  /*
   * An alias shares the node that it names, so it costs nothing to parse, but code that walks the
   * tree visits that node every time. To bound this, each node records its size and height with
   * aliases expanded, and each alias counts that much against the limits. A size is roughly the
   * length of the node as compact JSON.
   */

  private static final int PUNCTUATION_CHARS = 2;
  private static final String MERGE_KEY = "<<";

  private static class Node {
    @Nullable Object value;

    /** A scalar's source text, which is used when the scalar is a key. */
    @Nullable String text;

    long size = PUNCTUATION_CHARS;
    int height;
  }

  /** A list or mapping, whose value is null until it has ended. */
  private static final class Branch extends Node {
    boolean inBrackets;
    boolean awaitsMerge;
    boolean hasMerge;
  }

  /**
   * Supplies the text to the parser, and fails if it reads too much without producing an event.
   * Otherwise the parser would buffer several copies of a huge scalar before its length could be
   * checked.
   */
  private final class Feed extends StringReader {
    private final long allowance;
    long sinceEvent;

    Feed(long allowance) {
      super(source.text());
      this.allowance = Math.max(allowance, 1 << 20);
    }

    @Override
    public int read(char[] buffer, int start, int length) throws IOException {
      if (sinceEvent > allowance) {
        throw tree.pastLimit(
            "the text or comment after this is longer than the limit of "
                + limits.maxStringChars()
                + " characters. Shorten or split it.");
      }
      sinceEvent += length;
      return super.read(buffer, start, length);
    }
  }

  /** The most source characters for one code point, which is the length of the longest escape. */
  private static final long MAX_CHARS_PER_POINT = 10;

  private final SourceText source;
  private final DocumentLimits limits;
  private final TreeBuilder tree;
  private final YamlPitfalls slips;
  private final List<Branch> open = new ArrayList<>();
  private final Map<String, Node> anchors = new HashMap<>();
  private long expandedSize;
  private boolean hasRoot;
  private @Nullable Event previous;
  private int previousOffset;

  // The current event's start. The parser counts code points, and everything else counts chars.
  private int index;
  private int offset;

  private YamlReader(SourceText source, DocumentLimits limits) {
    this.source = source;
    this.limits = limits;
    this.tree = new TreeBuilder(source, limits, () -> offset);
    this.slips = new YamlPitfalls(source, tree);
    this.expandedSize = source.text().length();
  }

  static @Nullable Object read(String text, DocumentLimits limits) {
    return new YamlReader(new SourceText("YAML", text), limits).document();
  }

  private @Nullable Object document() {
    // Each buffer refill copies the current token, so the number of refills must be bounded to keep
    // parsing linear.
    int bufferChars = Math.max(1024, source.text().length() / 16);
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(Integer.MAX_VALUE)
            .setBufferSize(bufferChars)
            .build();
    Feed feed = new Feed(2L * bufferChars + MAX_CHARS_PER_POINT * limits.maxStringChars());
    try {
      for (Event event : new Parse(settings).parseReader(feed)) {
        feed.sinceEvent = 0;
        accept(event);
      }
    } catch (YamlEngineException | IllegalArgumentException e) {
      // An escape beyond the last code point surfaces as the JDK's IllegalArgumentException.
      throw new YamlDiagnosis(source, tree).explain(e, offset);
    }
    if (!hasRoot) {
      throw source.empty();
    }
    return tree.root();
  }

  private void accept(Event event) {
    int start = event.getStartMark().orElseThrow().getIndex();
    offset = source.text().offsetByCodePoints(offset, start - index);
    index = start;
    switch (event.getEventId()) {
      case Scalar -> scalar((ScalarEvent) event);
      case Alias -> alias(((AliasEvent) event).getAlias().getValue());
      case MappingStart -> begin((CollectionStartEvent) event, true);
      case SequenceStart -> begin((CollectionStartEvent) event, false);
      case MappingEnd, SequenceEnd -> end();
      default -> {}
    }
    previous = event;
    previousOffset = offset;
  }

  private void scalar(ScalarEvent event) {
    String text = event.getValue();
    boolean bare = event.isPlain() && event.getTag().isEmpty();
    if (bare && text.isEmpty()) {
      if (open.isEmpty()) {
        return;
      }
      checkOmission();
    } else if (bare) {
      slips.checkPlain(text, offset, !open.isEmpty() && innermost().inBrackets);
    }
    checkOneDocument();
    boolean isKey = awaitsKey();
    if (isKey && text.equals(MERGE_KEY) && (bare || hasTag(event.getTag(), "merge"))) {
      mergeKey();
      return;
    }
    Node node = new Node();
    node.text = text;
    node.size += text.length();
    if (!isKey || event.getTag().isPresent() || event.getAnchor().isPresent()) {
      node.value = YamlScalars.resolve(event, tree);
    }
    anchor(event, node);
    place(node);
  }

  private void checkOmission() {
    slips.checkEmptyValue(offset);
    if (innermost().inBrackets
        && previous instanceof ScalarEvent key
        && key.isPlain()
        && !awaitsKey()) {
      // An omitted value stands just after its colon, if there is one.
      if (source.charAt(offset - 1) != ':') {
        slips.checkLoneKey(key.getValue(), previousOffset);
      }
    }
  }

  private void alias(String name) {
    Node node = anchors.get(name);
    if (node == null) {
      throw tree.malformed(
          "the alias "
              + SourceText.quote("*" + name)
              + " has no anchor before it. Define "
              + SourceText.quote("&" + name)
              + " first, or put the value in quotes if it is text.");
    }
    if (node instanceof Branch && node.value == null) {
      throw tree.malformed(
          "the alias "
              + SourceText.quote("*" + name)
              + " is inside the value that it names, which would never end. Move it outside that value.");
    }
    checkOneDocument();
    if (node.size > limits.maxBytes() - expandedSize) {
      throw tree.pastLimit(
          "with its aliases written out it is larger than the limit of "
              + limits.maxBytes()
              + " bytes. Use fewer or smaller aliases.");
    }
    expandedSize += node.size;
    tree.checkRoomFor(heightInPlace(node));
    place(node);
  }

  private void begin(CollectionStartEvent event, boolean isMapping) {
    checkOneDocument();
    if (event.getTag().isPresent() && !hasTag(event.getTag(), isMapping ? "map" : "seq")) {
      throw YamlScalars.unknownTag(event.getTag().get(), tree);
    }
    if (awaitsKey()) {
      throw keyIsNotText();
    }
    if (isMapping) {
      tree.beginMapping();
    } else {
      tree.beginList();
    }
    Branch branch = new Branch();
    branch.inBrackets = event.isFlow();
    branch.height = 1;
    open.add(branch);
    anchor(event, branch);
  }

  private void end() {
    Branch branch = open.remove(open.size() - 1);
    branch.value = tree.end();
    place(branch);
  }

  private void anchor(NodeEvent event, Node node) {
    if (event.getAnchor().isPresent()) {
      anchors.put(event.getAnchor().get().getValue(), node);
    }
  }

  private void place(Node node) {
    if (open.isEmpty()) {
      tree.add(node.value);
      hasRoot = true;
      return;
    }
    Branch parent = innermost();
    parent.size += node.size;
    parent.height = Math.max(parent.height, heightInPlace(node) + 1);
    if (parent.awaitsMerge) {
      parent.awaitsMerge = false;
      merge(node.value);
    } else if (!tree.awaitsKey()) {
      tree.add(node.value);
    } else if (node.text != null) {
      tree.key(node.text);
    } else {
      throw keyIsNotText();
    }
  }

  /**
   * Returns the nesting depth that a node adds at the current position. A merge keeps the entries,
   * but not the mapping or the list of mappings around them.
   */
  private int heightInPlace(Node node) {
    if (open.isEmpty() || !innermost().awaitsMerge) {
      return node.height;
    }
    return node.height - (node.value instanceof List ? 2 : 1);
  }

  private void mergeKey() {
    Branch mapping = innermost();
    if (mapping.hasMerge) {
      throw tree.malformed(
          "the key `<<` is repeated. Merge several mappings with a list: <<: [*a, *b].");
    }
    mapping.hasMerge = true;
    mapping.awaitsMerge = true;
  }

  private void merge(@Nullable Object value) {
    List<?> mappings = value instanceof List<?> list ? list : Collections.singletonList(value);
    for (Object each : mappings) {
      if (!(each instanceof Map<?, ?> entries)) {
        throw tree.malformed(
            "`<<` merges only mappings. Give it an alias of one, as in <<: *base, or a list of them.");
      }
      tree.merge(entries);
    }
  }

  private void checkOneDocument() {
    if (hasRoot) {
      throw tree.malformed(
          "a second document begins here. Send one at a time, or make them the items of one list.");
    }
  }

  private DocumentException keyIsNotText() {
    return tree.malformed(
        "a list or mapping stands where a key should. Use text for the key; if this is a value that begins with a bracket, put it in quotes.");
  }

  private boolean awaitsKey() {
    return tree.awaitsKey() && !innermost().awaitsMerge;
  }

  private Branch innermost() {
    return open.get(open.size() - 1);
  }

  private static boolean hasTag(Optional<String> tag, String type) {
    return tag.isPresent() && tag.get().equals(YamlScalars.STANDARD_TAG + type);
  }
}
