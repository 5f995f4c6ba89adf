import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { StateEffect, StateField, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** YAML's keys, and in its values the words of expressions, which a YAML mode would leave plain. */
const language = StreamLanguage.define({
  token(stream) {
    const before = stream.string.slice(0, stream.pos);
    if (/(^|\s)$/.test(before) && stream.match(/^#.*/)) {
      return "comment";
    } else if (/(^[\s-]*|[{,]\s*)$/.test(before) && stream.match(/^[a-z_][\w.]*(?=:(\s|$))/i)) {
      return "propertyName";
    } else if (stream.match(/^'[^']*'/)) {
      return "string";
    } else if (stream.match(/^(\d[\d.]*|true|false|null)\b/)) {
      return "number";
    } else if (stream.match(/^\w+(?=\()/)) {
      return "keyword";
    } else if (!stream.match(/^\w+/)) {
      stream.next();
    }
    return null;
  },
  languageData: { commentTokens: { line: "#" } },
});

const colors = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: tags.keyword, color: "var(--violet)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--caution)" },
  { tag: tags.comment, color: "var(--muted)" },
]);

const look = EditorView.theme({
  "&": { position: "absolute !important", inset: 0, fontSize: "12.5px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--code)", lineHeight: "1.6" },
  ".cm-content": { padding: "8px 0", caretColor: "var(--text) !important" },
  ".cm-line": { paddingLeft: "calc(6px + 8ch)", textIndent: "-8ch" },
  ".cm-gutters": { background: "none", border: "none", color: "var(--muted)", paddingLeft: "4px" },
  ".fault": {
    background: "var(--bad-ground)",
    textDecoration: "underline wavy var(--bad)",
    textDecorationSkipInk: "none",
    textUnderlineOffset: "3px",
  },
});

/** @type {import("@codemirror/state").StateEffectType<import("@codemirror/view").DecorationSet>} */
const setFault = StateEffect.define();
const fault = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setFault))?.value ?? (docChanged ? Decoration.none : marks),
  provide: (field) => EditorView.decorations.from(field),
});

// Left to itself, Chromium would keep the replaced text's colour in an inline style, against the policy.
const typeOverSelection = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const handled = inputType === "insertText" && data !== null && !view.state.selection.main.empty;
    if (handled) {
      view.dispatch(view.state.replaceSelection(data), {
        userEvent: "input.type",
        scrollIntoView: true,
      });
    }
    return handled;
  },
});

/** An editor of YAML that can point at a fault. Tab leaves it, as it does any other field. */
export class CodeEditor {
  #view;

  /**
   * @param {HTMLElement} host
   * @param {string} label
   * @param {string} text
   * @param {{apply: () => unknown, edited: (text: string) => void}} handlers
   */
  constructor(host, label, text, { apply, edited }) {
    // In a shadow root, CodeMirror adopts its styles. In the page it would add a style element,
    // which the content security policy refuses.
    const root = host.attachShadow({ mode: "open" });
    this.#view = new EditorView({
      doc: text,
      root,
      parent: root,
      extensions: [
        lineNumbers(),
        history(),
        bracketMatching(),
        keymap.of([
          { key: "Mod-Enter", run: () => Boolean(apply()) },
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        language,
        syntaxHighlighting(colors),
        look,
        fault,
        typeOverSelection,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(({ docChanged, transactions }) => {
          if (docChanged && !transactions.some((each) => each.annotation(Transaction.remote))) {
            edited(this.text());
          }
        }),
      ],
    });
  }

  text() {
    return this.#view.state.doc.toString();
  }

  /** @param {string} text */
  setText(text) {
    if (text !== this.text()) {
      const changes = { from: 0, to: this.#view.state.doc.length, insert: text };
      this.#view.dispatch({ changes, annotations: Transaction.remote.of(true) });
    }
  }

  /** Marks a place until the next edit. @param {{from: number, to: number} | null} place @param {string} title */
  mark(place, title) {
    if (place && place.from < place.to) {
      const mark = Decoration.mark({ class: "fault", attributes: { title } });
      this.#view.dispatch({
        effects: setFault.of(Decoration.set(mark.range(place.from, place.to))),
        selection: { anchor: place.to },
        scrollIntoView: true,
      });
      this.#view.focus();
    }
  }

  destroy() {
    this.#view.destroy();
  }
}
