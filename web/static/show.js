// Putting things on the page. What a learner or Python has written is only ever set as text.

import viewer from "./viewer.js";

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (text, onclick) => element("button", { type: "button", onclick }, text);

export const bytesOf = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

export function notice(text) {
  Object.assign(document.querySelector("#notice"), { textContent: text, hidden: !text });
}

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const closers = new WeakMap();

// Without a `model`, the picture has no Python behind it.
export function showPicture(place, packet, model = {}) {
  empty(place);
  const opening = bytesOf(packet);
  closers.set(place, viewer.render({ model: { ...model, get: () => opening }, el: place }));
  place.classList.add("picture");
}

export function empty(place) {
  for (const part of [place, ...place.querySelectorAll(".picture")]) {
    closers.get(part)?.();
    closers.delete(part);
  }
  place.replaceChildren();
}

export function showFigures(place, packets = []) {
  const figures = place.appendChild(element("div", { className: "figures" }));
  for (const packet of packets) showPicture(figures.appendChild(element("div")), packet);
}

// An indented line is part of some code or a table, whose columns must line up.
export function paragraphs(text) {
  const runs = text.match(/(?:^ {2}.*\n?)+|^.+/gm) ?? [];
  return runs.map((run) => {
    if (!run.startsWith("  ")) return element("p", {}, run);
    return element(
      "div",
      { className: "scrolls", tabIndex: 0 },
      element("pre", {}, run.replace(/^ {2}/gm, "")),
    );
  });
}

export function showFeedback(place, { heading, message, ok, plots, printed, text }) {
  empty(place);
  place.dataset.verdict = ok ? "right" : heading === "Not yet" ? "wrong" : "";
  for (const words of [printed, text].filter(Boolean))
    place.append(...paragraphs(words.replace(/^/gm, "  ")));
  if (heading === undefined) return;
  const parts = paragraphs(message);
  if (!/^\S/.test(message)) parts.unshift(element("p"));
  if (heading) parts[0].prepend(element("b", {}, `${heading}. `));
  place.append(...parts);
  showFigures(place, plots);
}
