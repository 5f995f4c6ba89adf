/** Definitions as YAML text, and places in that text. */
import {
  Document,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  parseDocument,
  visit,
} from "yaml";
import { Verbatim } from "../api/json.js";

/** Writes a number as the service wrote it. @type {import("yaml").ScalarTag} */
const verbatim = {
  identify: (value) => value instanceof Verbatim,
  tag: "tag:yaml.org,2002:float",
  default: true,
  resolve: (text) => new Verbatim(text),
  stringify: ({ value }) => `${value}`,
};

/** @param {unknown} definition */
export function toYaml(definition) {
  const document = new Document(definition, {
    aliasDuplicateObjects: false,
    customTags: [verbatim],
  });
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

/** A warning of the service begins with its place. @param {string} warning */
export function parseWarning(warning) {
  const [, pointer, message = warning] = warning.match(/^At (\/.*?): (.*)$/s) ?? [];
  return { pointer, message };
}

/** What a text holds, as far as it can be read while it is being typed.
 * @param {string} text @returns {Record<string, any>} */
export function skim(text) {
  try {
    return Object(
      parseDocument(text, { merge: true, uniqueKeys: false, logLevel: "silent" }).toJS(),
    );
  } catch {
    // An alias has lost its anchor.
    return {};
  }
}

const CURSOR = "__cursor__";

/**
 * Where in the document's structure an offset lies.
 *
 * @param {string} text
 * @param {number} offset
 * @returns {{path: (string | number)[], isKey: boolean, siblings: string[]} | null} the path of a
 *   key is that of its mapping. Null in a comment
 */
export function locate(text, offset) {
  const [before, after] = [text.slice(0, offset), text.slice(offset)];
  const alone = /(^|\n) *(- +)*[\w.]*$/.test(before) && /^[\w.]* *(\n|$)/.test(after);
  /** @type {ReturnType<typeof locate>} */
  let found = null;
  visit(parseDocument(before + CURSOR + (alone ? ": " : "") + after), {
    Scalar(role, node, ancestors) {
      if (!String(node.value).includes(CURSOR)) {
        return undefined;
      }
      const path = ancestors.flatMap((outer, i) => {
        const inner = ancestors[i + 1] ?? node;
        /** @type {(string | number)[]} */
        const steps = isSeq(outer)
          ? [outer.items.indexOf(inner)]
          : isPair(outer) && outer.value === inner
            ? [String(outer.key)]
            : [];
        return steps;
      });
      const mapping = ancestors.at(-2);
      const siblings = isMap(mapping) ? mapping.items.map(({ key }) => String(key)) : [];
      found = { path, isKey: role === "key", siblings };
      return visit.BREAK;
    },
  });
  return found;
}
