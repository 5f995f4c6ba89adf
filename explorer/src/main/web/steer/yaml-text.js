/** Definitions as YAML text, and places in that text. */
import { Document, isCollection, isMap, isNode, isScalar, parseDocument, visit } from "yaml";

/** @param {unknown} definition */
export function toYaml(definition) {
  const document = new Document(definition, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar);
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/**
 * Where in a text the service found fault with it.
 *
 * @param {{message: string, pointer?: string, line?: number, column?: number}} problem
 * @param {string} text
 * @returns {{from: number, to: number} | null}
 */
export function placeOf({ message, pointer, line, column }, text) {
  /** The word at an offset, or at the end the last mark. @param {number} at @param {number} end */
  function wordAt(at, end) {
    const from = Math.max(0, Math.min(at, end - 1));
    return { from, to: from + (text.slice(from, end).match(/^(\w+|.)/s)?.[0].length ?? 0) };
  }
  if (line && line > 0) {
    const before = text.split("\n").slice(0, line - 1);
    const start = before.reduce((sum, each) => sum + each.length + 1, 0);
    return wordAt(start + Math.max(0, (column ?? 1) - 1), text.trimEnd().length);
  } else if (typeof pointer !== "string") {
    return null;
  }

  /** @type {unknown} */
  let node = parseDocument(text).contents;
  /** @type {unknown} */
  let key = null;
  for (const escaped of pointer.split("/").slice(1)) {
    const step = escaped.replaceAll("~1", "/").replaceAll("~0", "~");
    const inner = isCollection(node) ? node.get(step, true) : undefined;
    if (!isNode(inner)) {
      break;
    }
    key = isMap(node) ? node.items.find((pair) => pair.value === inner)?.key : null;
    node = inner;
  }
  const [, digits, quoted] = message.match(/^At column (\d+) of `([^`]*)`/) ?? [];
  const inExpression = Number(digits);
  // A path that is written to is an expression too, and has the same pointer as its value.
  if (isScalar(key) && key.value === quoted) {
    node = key;
  }
  if (isScalar(node) && node.range && inExpression) {
    const [from, to] = node.range;
    // It is there letter for letter, unless it has escapes or runs over lines.
    const start = text.slice(from, to).indexOf(String(node.value).trimEnd());
    if (start >= 0) {
      return wordAt(
        from + start + inExpression - 1,
        from + start + String(node.value).trimEnd().length,
      );
    }
  }
  const [first, last] = [isNode(key) ? key : node, isCollection(node) && isNode(key) ? key : node];
  const whole = isCollection(node) && pointer === "";
  return isNode(first) && isNode(last) && first.range && last.range && !whole
    ? { from: first.range[0], to: text.slice(0, last.range[1]).trimEnd().length }
    : null;
}
