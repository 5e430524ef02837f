// The browser's painter. It lays a scene out, and does all that needs no algorithm.

import { inFull } from "./axes.js";
import { Controls, showPanel } from "./controls.js";
import { html, iconButton, setAttributes, setText } from "./dom.js";
import { listen } from "./gestures.js";
import { Link } from "./link.js";
import { PlotView } from "./plot.js";
import { Transport } from "./transport.js";

const LATE =
  "Python has not answered. It may be busy. If it was restarted, choose Run ▸ Run All Cells.";
const TYPE = 13; // pixels, in a notebook
// Two decimals or three significant digits, whichever says more.
const ROUNDED = new Intl.NumberFormat("en", {
  maximumFractionDigits: 2,
  maximumSignificantDigits: 3,
  roundingPriority: "morePrecision",
  roundingMode: "halfEven",
  useGrouping: false,
});

class Viewer {
  constructor(model, parent) {
    this.unit = 1; // grows with the type, on a full screen
    this.plots = new Map();
    [this.hovered, this.region] = [null, null];
    this.frames = 0;
    this.link = new Link(
      model,
      (message) => this.take(message),
      (event) => this.onLate(event),
    );
    this.transport = new Transport(this);
    this.controls = new Controls(this);
    const fullScreen = iconButton("Full screen", "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4", () =>
      document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen(),
    );
    fullScreen.hidden = !document.fullscreenEnabled;
    this.caption = setAttributes(html("div", "ot-caption"), { role: "status" });
    this.alert = setAttributes(
      html("div", "ot-alert", { onclick: () => setText(this.alert, "") }),
      { role: "alert" },
    );
    [this.first, this.others, this.panels] = ["ot-first", "ot-others", "ot-panels"].map((name) =>
      html("div", name),
    );
    this.body = html(
      "div",
      "ot-body",
      {},
      this.first,
      html("div", "ot-rest", {}, this.others, this.panels),
    );
    [this.hint, this.settings] = [html("span", "ot-hint"), html("span")];
    const bar = html(
      "div",
      "ot-bar",
      {},
      this.transport.element,
      this.controls.element,
      fullScreen,
    );
    this.footer = html("div", "ot-footer", {}, this.hint, this.settings);
    const frame = html(
      "div",
      "ot-frame",
      {},
      bar,
      this.caption,
      this.body,
      this.footer,
      this.alert,
    );
    this.root = html("div", "optics-teach", { tabIndex: 0 }, frame);
    parent.append(
      setAttributes(this.root, { role: "group", "aria-label": "An interactive picture" }),
    );
    this.watch();
    this.link.open();
    this.root.dataset.busy = this.link.waiting.length > 0;
  }

  watch() {
    const { root } = this;
    this.closing = new AbortController();
    const options = { capture: true, signal: this.closing.signal };
    // Jupyter sees a key first, and would cut the cell on an "x". This attribute tells it not to.
    const shield = (event) =>
      event.composedPath().includes(root) &&
      event.target.toggleAttribute("data-lm-suppress-shortcuts", !isForPage(event));
    addEventListener("keydown", shield, options);
    root.onkeydown = (event) => this.onKey(event);
    root.onmousedown = ({ target }) =>
      target.closest("input, select, button") || root.focus({ preventScroll: true });
    this.panels.onpointerover = ({ target }) =>
      this.hover("row" in target.dataset ? Number(target.dataset.row) : null);
    this.panels.onpointerleave = () => this.hover(null);
    matchMedia("(prefers-color-scheme: dark)").addEventListener(
      "change",
      () => this.setTheme(),
      options,
    );
    this.theming = new MutationObserver(() => this.setTheme());
    for (const element of [document.documentElement, document.body])
      this.theming.observe(element, { attributes: true });
    // Text that once took more lines keeps them, so that nothing below it jumps to and fro.
    this.growing = new ResizeObserver(() => {
      const isNewWidth = this.width !== root.clientWidth;
      this.width = root.clientWidth;
      requestAnimationFrame(() => {
        for (const part of [this.caption, this.footer]) {
          part.style.setProperty("--held", isNewWidth ? "0px" : `${part.offsetHeight}px`);
        }
      });
    });
    for (const part of [this.caption, this.footer]) this.growing.observe(part);
  }

  close() {
    this.closing.abort();
    this.theming.disconnect();
    this.growing.disconnect();
    this.transport.pause();
    this.link.close();
    for (const view of this.plots.values()) view.close();
  }

  hasFocus() {
    return this.root.matches(":focus-within");
  }

  ask(event) {
    if (event.type !== "step") setText(this.alert, "");
    this.link.ask({ ...event, question: this.scene?.question });
    this.root.dataset.busy = this.link.waiting.length > 0;
  }

  take(message) {
    this.look = message.look ?? this.look;
    if (message.error || this.alert.textContent === LATE) setText(this.alert, message.error ?? "");
    const isIdle = this.link.waiting.length === 0;
    const released =
      isIdle && !this.isPressed ? [...this.plots.values()].filter((view) => view.held) : [];
    if (message.scenes) this.transport.take(message);
    for (const view of released) view.hold(null);
    if (this.scene) this.controls.show(this.scene); // a value that was refused is put back
    this.root.dataset.busy = !isIdle;
  }

  onLate({ type }) {
    const isShown = this.scene && (type === "hello" || (type === "step" && this.transport.scene));
    if (!isShown) setText(this.alert, LATE);
    for (const view of this.plots.values()) if (view.held && !this.isPressed) view.hold(null);
  }

  show(scene) {
    if (scene === this.scene) return;
    const before = this.scene;
    this.scene = scene;
    this.isPainted = false;
    if (!before) this.setTheme();
    if (scene.pointed !== before?.pointed)
      [this.hovered, this.hoveredIn] = [scene.pointed ?? null, null];
    if (scene.region !== before?.region) this.region = scene.region ?? null;
    setText(this.caption, scene.caption);
    setText(this.hint, scene.hint);
    setText(this.settings, scene.settings);
    const layout = `--share:${scene.share};--caption:${scene.caption_lines}`;
    setAttributes(this.body.parentNode, { style: layout, "data-asks": scene.question > 0 });
    // A lone plot, with nothing to read or press, is a figure and needs less room.
    const [first] = scene.plots;
    const isFigure = scene.plots.length === 1 && !scene.caption;
    const isTall = first.aspect && first.y.high - first.y.low > (first.x.high - first.x.low) / 3;
    this.root.dataset.figure = isFigure ? (isTall ? "tall" : first.aspect ? "strip" : "low") : "";
    this.controls.show(scene);
    while (this.panels.children.length > scene.panels.length) this.panels.lastChild.remove();
    scene.panels.forEach((panel, k) => {
      showPanel(this.panels.children[k] ?? this.panels.appendChild(html("div", "ot-panel")), panel);
    });
    for (const [name, view] of this.plots) {
      if (!scene.plots.some((plot) => plot.name === name) && this.plots.delete(name)) view.close();
    }
    scene.plots.forEach((plot, k) => {
      if (!this.plots.has(plot.name)) {
        const view = new PlotView(this, plot.name);
        listen(view, this);
        this.plots.set(plot.name, view);
        (k ? this.others : this.first).append(view.element);
      }
    });
    for (const plot of scene.plots) this.plots.get(plot.name).show(plot, !this.isPressed);
  }

  // Each plot calls this when it has drawn.
  onPainted() {
    const views = [...this.plots.values()];
    if (!this.scene.plots.every((plot) => views.some((view) => view.frame?.plot === plot))) return;
    this.showHover();
    if (this.isPainted) return;
    this.isPainted = true;
    this.frames += 1;
    this.root.dataset.frame = this.frames;
    if (this.scene.step !== undefined) this.root.dataset.step = this.scene.step;
  }

  onResize() {
    this.unit = Number.parseFloat(getComputedStyle(this.root).fontSize) / TYPE;
    this.setTheme();
  }

  // A page is dark if its own text is light. That holds in any host, whatever it calls its themes.
  setTheme() {
    if (!this.look || !this.root.isConnected) return;
    const [red, green, blue] = getComputedStyle(this.root.parentElement)
      .color.match(/[\d.]+/g)
      .map(Number);
    const theme = red + green + blue > 400 ? "dark" : "light";
    if (this.root.dataset.theme === theme) return;
    this.root.dataset.theme = theme;
    for (const [name, pair] of Object.entries(this.look.colours)) {
      this.root.style.setProperty(`--ot-${name}`, pair[Number(theme === "dark")]);
    }
  }

  hover(row, view = null, region = null) {
    if (row === this.hovered && view === this.hoveredIn && region === this.region) return;
    [this.hovered, this.hoveredIn, this.region] = [row, view, region];
    this.showHover();
  }

  showHover() {
    const row = this.hovered;
    const views = [...this.plots.values()];
    for (const cell of this.root.querySelectorAll(".ot-hovered"))
      cell.classList.remove("ot-hovered");
    for (const cell of this.root.querySelectorAll(
      `:is(.ot-panel, .ot-lists) [data-row="${row}"]`,
    )) {
      cell.classList.add("ot-hovered");
    }
    const about = views[0].find(row)?.marks.about;
    const region = views.at(-1).plot.regions[this.region];
    const rows = region ? views.at(-1).rowsIn(region) : [];
    const point = about && `${this.nameOf(row)}: ${this.filledIn(about, row)}`;
    const said = [point, this.scene.records?.[row]].filter(Boolean).join("\n");
    for (const view of views) {
      view.point(view.held?.row ?? row);
      view.light(region, rows);
      // A region's text would hide the region, so it goes over the points.
      const own = !region && view === (this.hoveredIn ?? views[0]) && said;
      const text = own || (view === views[0] && region?.text);
      view.tip.hidden = !text;
      if (view.tip.hidden) continue;
      setText(view.tip, text);
      // It keeps to the half that the point is not in.
      view.tip.classList.toggle(
        "ot-low",
        Boolean(view.plot.aspect) && view.find(row ?? rows[0] ?? null)?.y < view.frame.height / 2,
      );
    }
    this.root.dataset.hovered = row ?? "";
  }

  nameOf(row) {
    return this.scene.names?.[row] ?? `#${row}`;
  }

  // {fact} is rounded, {fact:full} is not, and {fact:from} names the point whose row it is.
  filledIn(template, row) {
    return template.replace(/\{(\w+):?(\w*)\}/g, (_, fact, form) => {
      const value = this.scene.facts[fact][row];
      if (form === "from") return value < 0 ? "" : ` from ${this.nameOf(value)}`;
      return form === "full" ? inFull(value) : ROUNDED.format(value);
    });
  }

  onKey(event) {
    const { target, shiftKey: shift } = event;
    if (isForPage(event) || !this.scene) return;
    event.stopPropagation();
    const key = isUndo(event) ? "Undo" : event.key;
    const isTyping =
      target.matches("select, [type=text]") && !(this.scene.question && !target.value);
    const slides = target.type === "range" && target !== this.transport.slider && key !== "Undo";
    if (
      isTyping ||
      slides ||
      (target.matches("button, [type=checkbox]") && [" ", "Enter"].includes(key))
    )
      return;
    const { buttons, element } = this.transport;
    const button = !element.hidden && (buttons[(shift ? "Shift" : "") + key] ?? buttons[key]);
    const pixel = this.plots.values().next().value.frame.pixel();
    if (button) button.click();
    else if (this.scene.keys.includes(key))
      this.ask({ type: "key", key, shift, row: this.hovered, pixel });
    else return;
    event.preventDefault();
  }
}

const isUndo = (event) =>
  (event.ctrlKey || event.metaKey) && !event.shiftKey && event.key.toLowerCase() === "z";
const isForPage = (event) =>
  !isUndo(event) &&
  (event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter"));

function showWidget({ model, el }) {
  const viewer = new Viewer(model, el);
  return () => viewer.close();
}

export default { render: showWidget };
