// A scene's controls as native inputs, and its panels as text.

import { html, setAttributes, setText } from "./dom.js";

const labelled = (text, ...inputs) => html("label", "", {}, html("span", "", {}, text), ...inputs);
// For what must not happen twice: the second click of a double click is no press.
const pressable = (text, press) =>
  html("button", "", { type: "button", onclick: (e) => e.detail < 2 && press() }, text);

// Each maker returns an element, and a function that brings it into line with a control.
const MAKERS = {
  button({ label }, send, scene) {
    const press = () => send("");
    const plain = html("button", "", { type: "button", onclick: press }, label);
    return [scene.question ? pressable(label, press) : plain, () => {}];
  },

  slider({ label }, send) {
    const [input, shown] = [html("input", "", { type: "range" }), html("span", "ot-value")];
    let options = [];
    const display = (text) => {
      setText(shown, text);
      input.setAttribute("aria-valuetext", text);
    };
    input.oninput = () => {
      display(options[input.value]);
      send(options[input.value], true);
    };
    input.onchange = () => send(options[input.value]);
    const update = (control) => {
      options = control.options;
      Object.assign(input, { max: options.length - 1, value: options.indexOf(control.value) });
      display(control.value);
    };
    return [labelled(label, setAttributes(input, { "aria-label": label }), shown), update];
  },

  menu({ label }, send) {
    const select = html("select", "", { onchange: () => send(select.value) });
    let listed;
    const update = ({ options, value }) => {
      if (listed !== options.join())
        select.replaceChildren(...options.map((text) => new Option(text, text)));
      [listed, select.value] = [options.join(), value];
    };
    return [labelled(label, setAttributes(select, { "aria-label": label })), update];
  },

  choice({ label, options }, send) {
    const buttons = options.map((text) =>
      html("button", "", { type: "button", onclick: () => send(text) }, text),
    );
    const group = setAttributes(html("div", "ot-choice", {}, ...buttons), {
      role: "group",
      "aria-label": label,
    });
    const update = ({ value }) => {
      for (const button of buttons)
        setAttributes(button, { "aria-pressed": button.textContent === value });
    };
    return [group, update];
  },

  switch({ label }, send) {
    const box = html("input", "", { type: "checkbox", onchange: () => send(String(box.checked)) });
    return [
      html("label", "", {}, box, label),
      ({ value }) => Object.assign(box, { checked: value === "true" }),
    ];
  },

  number({ label }, send) {
    const box = textBox(label, () => send(box.value));
    box.onchange = box.submit;
    box.onkeydown = null; // Enter is a change already
    return [labelled(label, box), ({ value }) => box.isEdited || Object.assign(box, { value })];
  },

  // `options` holds the name of its button.
  text({ label, options }, send) {
    const box = textBox(label, () => send(box.value));
    let last;
    const update = ({ value }) => {
      if (value !== last) box.value = value;
      last = value;
    };
    return [
      html("div", "ot-group", {}, labelled(label, box), pressable(options[0], box.submit)),
      update,
    ];
  },

  // The text travels with the event, so a slow kernel cannot judge half of it.
  answer({ label }, send) {
    const box = textBox(label, () => {
      if (box.value.trim()) send(box.value);
      box.select();
    });
    let asked;
    const update = (control, scene, isInUse) => {
      if (asked === scene.question) return;
      asked = scene.question;
      if (!box.isEdited) box.value = "";
      if (control.focus && isInUse) box.focus({ preventScroll: true });
    };
    return [
      html("div", "ot-group", {}, labelled(label, box), pressable("Check", box.submit)),
      update,
    ];
  },
};

function textBox(label, submit) {
  const box = html("input", "", {
    type: "text",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  });
  box.submit = () => {
    box.isEdited = false;
    submit();
  };
  box.oninput = () => Object.assign(box, { isEdited: true });
  box.onkeydown = (event) => {
    if (event.key === "Enter" && !event.shiftKey) box.submit();
  };
  return setAttributes(box, { "aria-label": label });
}

export class Controls {
  constructor(viewer) {
    this.viewer = viewer;
    this.element = html("div", "ot-controls");
    this.made = new Map(); // by name: [element, update]
  }

  show(scene) {
    const { viewer, made } = this;
    const isInUse = viewer.hasFocus();
    for (const [name, [element]] of made) {
      if (scene.controls.some((control) => control.name === name)) continue;
      element.remove();
      made.delete(name);
    }
    if (isInUse && !viewer.hasFocus()) viewer.root.focus({ preventScroll: true });
    scene.controls.forEach((control, k) => {
      const { kind, name } = control;
      if (!made.has(name)) {
        const send = (value, held = false) => viewer.ask({ type: "control", name, value, held });
        made.set(name, MAKERS[kind](control, send, scene));
        this.element.insertBefore(made.get(name)[0], this.element.children[k] ?? null);
      }
      // An older scene must not pull back a slider that the learner has moved on.
      if (!viewer.link.isAsking("control")) made.get(name)[1](control, scene, isInUse);
    });
  }
}

export function showPanel(element, panel) {
  const words = JSON.stringify(panel);
  if (element.words === words) return;
  const cell = (tag, { text, style, row }) => {
    const made = html(
      style === "head" && tag === "td" && text ? "th" : tag,
      `ot-${style}`,
      {},
      text,
    );
    if (row !== undefined) made.dataset.row = row;
    return made;
  };
  Object.assign(element, { words }).dataset.panel = panel.name;
  element.style.setProperty("--lines", panel.lines);
  if (!panel.widths.length) {
    element.replaceChildren(...panel.rows.map(([first]) => cell("p", first)));
    return;
  }
  const total = panel.widths.reduce((sum, width) => sum + width);
  const columns = panel.widths.map((width) =>
    html("col", "", { style: `width:${(100 * width) / total}%` }),
  );
  const spanned = (row) =>
    row.map((each) =>
      Object.assign(cell("td", each), { colSpan: row.length === 1 ? columns.length : 1 }),
    );
  const rows = panel.rows.map((row) => html("tr", "", {}, ...spanned(row)));
  element.replaceChildren(html("table", "", {}, html("colgroup", "", {}, ...columns), ...rows));
}
