import { autocompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import {
  bracketMatching,
  HighlightStyle,
  indentService,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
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

/** A new line begins under the keys of the last one, or further in if that has opened a block. */
const indentation = indentService.of((context, position) => {
  const { text } = context.lineAt(position, -1);
  return (text.match(/^ *(- +)*/)?.[0].length ?? 0) + (/:\s*$/.test(text) ? 2 : 0);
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
  ".cm-lintRange": {
    backgroundImage: "none !important",
    backgroundColor: "var(--bad-ground)",
    textDecoration: "underline wavy var(--bad)",
    textDecorationSkipInk: "none",
    textUnderlineOffset: "3px",
  },
  ".cm-lintRange-warning": {
    backgroundColor: "var(--caution-ground)",
    textDecorationColor: "var(--caution)",
  },
  ".cm-tooltip": {
    maxWidth: "min(440px, 90vw)",
    border: "1px solid var(--line)",
    borderRadius: "6px",
    background: "var(--panel)",
    boxShadow: "0 6px 20px #0003",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--code)", maxHeight: "16em" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px 8px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": {
    background: "var(--accent-ground)",
    color: "var(--text)",
  },
  ".cm-completionDetail": { color: "var(--muted)", fontStyle: "normal" },
  ".cm-tooltip.cm-completionInfo": { maxWidth: "260px", padding: "6px 10px" },
});

// The editor inserts typed text itself. Left to the browser, the cursor can lag behind fast typing,
// and Chromium keeps the colour of replaced text in an inline style, against the policy.
const typing = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const handled = inputType === "insertText" && data !== null;
    if (handled) {
      view.dispatch(view.state.replaceSelection(data), {
        userEvent: "input.type",
        scrollIntoView: true,
      });
    }
    return handled;
  },
});

/** An editor of YAML that completes words and points at faults. Tab leaves it, as it does any other field. */
export class CodeEditor {
  #view;

  /**
   * @param {HTMLElement} host
   * @param {string} label
   * @param {string} text
   * @param {object} handlers
   * @param {() => unknown} handlers.apply
   * @param {(text: string) => void} handlers.edited
   * @param {import("@codemirror/autocomplete").CompletionSource} handlers.complete
   */
  constructor(host, label, text, { apply, edited, complete }) {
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
        indentation,
        autocompletion({ override: [complete], icons: false }),
        typing,
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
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

  /** @param {import("@codemirror/lint").Diagnostic[]} faults */
  mark(faults) {
    this.#view.dispatch(setDiagnostics(this.#view.state, faults));
  }

  /** @param {number} offset */
  goTo(offset) {
    this.#view.dispatch({ selection: { anchor: offset }, scrollIntoView: true });
    this.#view.focus();
  }

  destroy() {
    this.#view.destroy();
  }
}
