// The code editor: CodeMirror, which the build bundles into this file.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

// Returns a function that replaces the code. Escape and then Tab leaves the editor.
export function makeEditor(parent, code, onChange, run) {
  const runs = ["Shift-Enter", "Mod-Enter"].map((key) => ({ key, run: () => Boolean(run()) }));
  const view = new EditorView({
    parent,
    doc: code,
    extensions: [
      keymap.of([...runs, indentWithTab, ...defaultKeymap, ...historyKeymap]),
      [
        python(),
        indentUnit.of("    "),
        indentOnInput(),
        bracketMatching(),
        history(),
        lineNumbers(),
      ],
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Your code", tabindex: "0" }),
      EditorView.updateListener.of(
        (update) => update.docChanged && onChange(update.state.doc.toString()),
      ),
    ],
  });
  return (text) => {
    const { doc } = view.state;
    if (text !== doc.toString())
      view.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
  };
}
