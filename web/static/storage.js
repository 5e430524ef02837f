// The learner's work. Each piece has a key of its own, so two tabs never overwrite each other's.

import { button, download, element, notice } from "./show.js";

const VERSION = 1;
const PREFIX = `optics-teach:${VERSION}:`;
const REFUSED =
  "This browser does not let the page keep your work. It will be lost when you leave the page.";
const unsaved = new Map(); // what the browser has refused to keep

function guarded(action, otherwise) {
  try {
    return action();
  } catch {
    notice(REFUSED);
    return otherwise;
  }
}

export const store = {
  get(key) {
    return unsaved.get(key) ?? guarded(() => JSON.parse(localStorage.getItem(PREFIX + key)), null);
  },

  set(key, value) {
    unsaved.set(key, value);
    guarded(() => {
      localStorage.setItem(PREFIX + key, JSON.stringify(value));
      unsaved.delete(key);
    });
  },

  // Change some fields of a piece of work, and leave the others as any tab last left them.
  update(key, fields) {
    this.set(key, { ...this.get(key), ...fields });
  },

  // All whose keys start in this way, by the rest of the key.
  all(start = "") {
    const kept = guarded(() => Object.keys(localStorage), []).filter((key) =>
      key.startsWith(PREFIX),
    );
    const keys = [...kept.map((key) => key.slice(PREFIX.length)), ...unsaved.keys()];
    const wanted = keys.filter((key) => key.startsWith(start));
    return Object.fromEntries(wanted.map((key) => [key.slice(start.length), this.get(key)]));
  },

  // Hear of changes that other tabs make.
  watch(start, onChange) {
    addEventListener("storage", ({ key }) => key?.startsWith(PREFIX + start) && onChange());
  },
};

function itemsIn(text) {
  let work;
  try {
    work = JSON.parse(text);
  } catch {}
  if (work?.format !== "optics-teach" || typeof work.items !== "object" || !work.items) {
    throw new Error("That file is no export from this course. Nothing was changed.");
  }
  if (work.version !== VERSION)
    throw new Error("That file is from a newer edition. Nothing was changed.");
  return Object.entries(work.items);
}

// The front page's map and buttons.
export function showWork() {
  const showDone = () => {
    for (const lesson of document.querySelectorAll("[data-exercises]")) {
      const keys = lesson.dataset.exercises.split(" ");
      const done = keys.filter((key) => store.get(key)?.done).length;
      lesson.querySelector(".done").textContent =
        `${done === keys.length ? "✓ " : ""}${done} of ${keys.length} done`;
    }
  };
  const said = element("p", { role: "status" });
  const finish = (text) => {
    said.textContent = text;
    showDone();
  };
  const picker = element("input", { type: "file", accept: ".json", hidden: true });
  picker.onchange = async () => {
    try {
      const items = itemsIn(await picker.files[0].text());
      const clashes = items.filter(
        ([key, value]) =>
          store.get(key) && JSON.stringify(store.get(key)) !== JSON.stringify(value),
      );
      const replace =
        clashes.length &&
        confirm(
          `${clashes.length} pieces of work differ from those in this browser. Replace them with the file's?`,
        );
      for (const [key, value] of items) if (replace || !store.get(key)) store.set(key, value);
      finish("Your work was imported.");
    } catch (error) {
      finish(error.message);
    }
    picker.value = "";
  };
  const exportAll = () => {
    const work = { format: "optics-teach", version: VERSION, items: store.all() };
    download("optics-teach-work.json", JSON.stringify(work, null, 1));
  };
  const reset = () => {
    if (!confirm("Delete all your answers, code and drawings from this browser?")) return;
    for (const key of Object.keys(store.all()))
      guarded(() => localStorage.removeItem(PREFIX + key));
    unsaved.clear();
    finish("Your work was deleted.");
  };
  const buttons = [
    button("Export", exportAll),
    button("Import", () => picker.click()),
    button("Reset", reset),
  ];
  document
    .querySelector("#work")
    .append(element("div", { className: "buttons" }, ...buttons), picker, said);
  store.watch("", showDone);
  addEventListener("pageshow", showDone);
  showDone();
}
