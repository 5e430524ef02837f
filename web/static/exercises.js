// Exercises, generated problems and code cells. Python judges them; this keeps what was typed.

import {
  button,
  element,
  empty,
  paragraphs,
  showFeedback,
  showFigures,
  showPicture,
} from "./show.js";
import { store } from "./storage.js";

// A place for replies, and a function that fills it with Python's answer to a request.
function replies(python, onRight) {
  const place = element("div", { className: "feedback", role: "status" });
  const ask = async (method, ...parts) => {
    if (python.state === "loading")
      showFeedback(place, { heading: "", message: "Waiting for Python…" });
    place.dataset.busy = true;
    const result = await python
      .call(method, ...parts)
      .catch(({ message }) => ({ heading: "", message }));
    showFeedback(place, result);
    place.dataset.busy = false;
    if (result.ok) onRight();
    return result;
  };
  return [place, ask];
}

function markDone(card, key) {
  store.update(key, { done: true });
  card.classList.add("is-done");
}

// The boxes, the three buttons and the reply.
function answerForm(card, key, parts, python) {
  const boxes = parts.map(() =>
    element("input", {
      type: "text",
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: false,
    }),
  );
  const answers = () => boxes.map((box) => box.value);
  const [feedback, ask] = replies(python, () => markDone(card, key));
  const restore = () => {
    const kept = store.get(key);
    card.classList.toggle("is-done", Boolean(kept?.done));
    parts.forEach((part, k) => {
      boxes[k].value = kept?.answers?.[part] ?? "";
    });
  };
  const form = element(
    "form",
    {},
    ...parts.map((part, k) => element("label", {}, element("span", {}, part), boxes[k])),
    element(
      "div",
      { className: "buttons" },
      element("button", { className: "main" }, "Check"),
      button("Hint", () => ask("ask", key, "hint", [])),
      button("Solution", () => ask("ask", key, "solution", [])),
    ),
    feedback,
  );
  form.oninput = () =>
    store.update(key, {
      answers: Object.fromEntries(parts.map((part, k) => [part, boxes[k].value])),
    });
  form.onsubmit = (event) => {
    event.preventDefault();
    ask("ask", key, "check", answers());
  };
  // A pasted table has line breaks, which a box of one line would drop.
  form.onpaste = (event) => {
    const text = event.clipboardData.getData("text").trim();
    if (!text.includes("\n")) return;
    event.preventDefault();
    event.target.setRangeText(
      text.replace(/\s*\n\s*/g, "; "),
      event.target.selectionStart,
      event.target.selectionEnd,
      "end",
    );
    form.oninput();
  };
  store.watch(key, restore);
  restore();
  return form;
}

export function exercise(card, key, { parts, plots }, python) {
  showFigures(card, plots);
  card.append(answerForm(card, key, parts, python));
}

function showProblem(card, key, problem, python) {
  empty(card);
  card.append(element("div", { className: "question" }, ...paragraphs(problem.question)));
  exercise(card, key, problem, python);
}

export function problem(card, key, first, python) {
  const levels = [1, 2, 3].map((level) => new Option(`Level ${level}`, level));
  const level = element("select", { ariaLabel: "Level" }, ...levels);
  const kinds = first.kinds.map((name) => new Option(name));
  const kind = element("select", { ariaLabel: "Kind", hidden: kinds.length === 1 }, ...kinds);
  const about = element("span", { className: "seed" });
  const show = (shown) => {
    const hadFocus = card.contains(document.activeElement);
    const another = button("New problem", () =>
      load({ kind: kind.value, level: Number(level.value), seed: null }, true),
    );
    showProblem(card, key, shown, python);
    card.querySelector(".buttons").append(another, kind, level, about);
    if (hadFocus) another.focus({ preventScroll: true });
  };
  const load = async (wanted, isNew) => {
    try {
      const made = await python.call("problem", key, wanted.kind, wanted.level, wanted.seed);
      if (isNew) store.update(key, { ...wanted, seed: made.seed, answers: {} });
      [kind.value, level.value] = [wanted.kind, wanted.level];
      about.textContent = `seed ${made.seed}`;
      show(made);
    } catch ({ message }) {
      about.textContent = message;
    }
  };
  let seed;
  const restore = () => {
    const kept = store.get(key);
    if (kept?.seed === undefined || kept.seed === seed) return;
    seed = kept.seed;
    card
      .querySelector(".question")
      .replaceChildren("Your problem will be back when Python has loaded.");
    empty(card.querySelector(".figures"));
    load(kept, false);
  };
  [kind.value, level.value] = [first.problem, first.level];
  show(first);
  restore();
  store.watch(key, restore);
  python.onRestart.push(() => {
    seed = undefined;
    restore();
  });
}

const editors = []; // in the order of the page: [key, a function that gives its code]

export async function editor(card, key, { source, helper, first }, python) {
  const codeOf = () => store.get(key)?.code ?? source;
  const before = [...editors];
  editors.push([key, codeOf]);
  const [feedback, ask] = replies(python, () => markDone(card, key));
  const made = element("div");
  const showMade = (result) => {
    empty(made);
    made.className = result.parts ? "optics-exercise" : "";
    if (result.parts) showProblem(made, key, result, python);
    if (result.widget) showPicture(made, result.widget, python.model(key));
  };
  const run = async () => {
    const earlier = first ? [] : before.map(([other, code]) => [other, code()]);
    showMade(await ask("run", key, codeOf(), earlier));
  };
  const buttons = [Object.assign(button(helper ? "Check" : "Run", run), { className: "main" })];
  if (helper) {
    card.classList.add("optics-exercise");
    for (const action of ["Hint", "Solution"])
      buttons.push(button(action, () => ask("help", helper, action.toLowerCase())));
  }
  card.classList.toggle("is-done", Boolean(store.get(key)?.done));
  card.append(element("div", { className: "buttons" }, ...buttons), feedback, made);
  // A problem from code that the learner has changed is made again only when they ask.
  const showFirst = () => showMade(first && codeOf() === source ? first : {});
  showFirst();
  python.onRestart.push(showFirst);

  const { makeEditor } = await import("./editor.js");
  const place = card.querySelector(".source");
  place.replaceChildren();
  const setCode = makeEditor(place, codeOf(), (code) => store.update(key, { code }), run);
  store.watch(key, () => setCode(codeOf()));
}
