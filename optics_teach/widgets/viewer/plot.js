// One plot on the page: it paints marks, moves them to the next scene's, and zooms.

import { Frame } from "./axes.js";
import { clamp, html, iconButton, setAttributes, setText, svg, textWidth } from "./dom.js";
import {
  birthplace,
  clippedOf,
  crowdOf,
  glyph,
  isCrowd,
  outlineOf,
  paintOf,
  shapesOf,
  speckles,
} from "./shapes.js";

const MOTION = 250; // ms
const LAYERS = [
  "band",
  "outline",
  "bars",
  "dots",
  "arrows",
  "rings",
  "brackets",
  "texts",
  "level",
  "tags",
];
const HOME = { times: 1, x: 0, y: 0 };
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class PlotView {
  constructor(viewer, name) {
    this.viewer = viewer;
    this.zoom = HOME;
    this.shapes = new Map(); // by id
    this.crowds = [];
    this.held = null; // {row, x, y}: what the pointer is dragging, which does not wait for Python

    // Crowds have an SVG of their own, so that what moves above them does not repaint them.
    this.axes = svg("g");
    this.crowdLayer = svg("svg");
    this.layers = Object.fromEntries(
      LAYERS.map((kind) => [kind, svg("g", { class: `ot-${kind}` })]),
    );
    [this.clipped, this.pointer] = [svg("path"), svg("path", { class: "ot-pointer" })];
    this.lit = svg("path", { class: "ot-lit-region" });
    this.lists = svg("g", { class: "ot-lists" });
    this.shapeLayer = svg(
      "svg",
      {},
      this.clipped,
      ...Object.values(this.layers),
      this.lists,
      this.lit,
      this.pointer,
    );
    this.sheets = [
      svg("svg", {}, this.axes, this.crowdLayer),
      svg("svg", { "aria-hidden": true }, this.shapeLayer),
    ];
    this.tip = html("div", "ot-tip", { hidden: true });
    this.canvas = html("div", "ot-canvas", {}, ...this.sheets, this.tip);
    this.canvas.setAttribute("role", "img");
    [this.key, this.xLabel] = [html("div", "ot-key"), html("div", "ot-label")];
    this.resetZoom = iconButton(`Show all of the ${name}`, "M3 8a5 5 0 1 0 2-4M4.5 1v3.5H8", () =>
      this.setZoom(HOME),
    );
    const zoom = html(
      "div",
      "ot-zoom",
      {},
      iconButton(`Zoom in on the ${name}`, "M3 8h10M8 3v10", () => this.zoomBy(2)),
      iconButton(`Zoom out of the ${name}`, "M3 8h10", () => this.zoomBy(0.5)),
      this.resetZoom,
    );
    this.element = html(
      "div",
      "ot-plot",
      {},
      html("div", "ot-top", {}, this.key, zoom),
      this.canvas,
      this.xLabel,
    );
    this.element.dataset.plot = name;
    this.resizing = new ResizeObserver(([{ contentRect }]) => {
      this.box = contentRect;
      viewer.onResize();
      this.draw();
    });
    this.resizing.observe(this.canvas);
  }

  close() {
    this.resizing.disconnect();
    cancelAnimationFrame(this.animation);
    this.element.remove();
  }

  show(plot, animate) {
    const words = JSON.stringify([plot.key, plot.x.label, plot.y.label]);
    this.plot = plot;
    if (words !== this.words) {
      this.words = words;
      const label = plot.y.label ? [html("b", "", {}, `↑ ${plot.y.label}`)] : [];
      this.key.replaceChildren(
        ...label,
        ...plot.key.map(([text, role]) => html("span", "", {}, this.swatch(role), text)),
      );
      setText(this.xLabel, plot.x.label);
      this.canvas.setAttribute(
        "aria-label",
        plot.y.endless ? `A plot of ${plot.y.label}` : "The points",
      );
    }
    this.draw(animate);
  }

  swatch(role) {
    const { look } = this.viewer;
    const style = look.styles[role];
    const simple = { line: "M0 8h16", bar: "M3.5 14V2h9v12z" }[style.symbol];
    const d = simple ?? `M8 8${glyph(look, role, Math.min(1, 14 / style.size))}`;
    return svg(
      "svg",
      { viewBox: "0 0 16 16", "aria-hidden": true },
      svg("path", { d, style: paintOf(style) }),
    );
  }

  // `at` is a place in the plot, which stays where it is.
  zoomBy(factor, at) {
    const { frame, zoom, plot } = this;
    const most = plot.aspect ? 5000 : Math.max((plot.x.high - plot.x.low) / 6, 1);
    const times = clamp(zoom.times * factor, 1, most);
    const across = at ? (at.x - frame.left) / (frame.right - frame.left) : 0.5;
    const up = at ? (frame.bottom - at.y) / (frame.bottom - frame.top) : 0.5;
    const shrink = 1 / zoom.times - 1 / times;
    this.setZoom({ times, x: zoom.x + across * shrink, y: zoom.y + up * shrink });
  }

  panBy(dx, dy) {
    const { frame, zoom } = this;
    const x = zoom.x - dx / (frame.right - frame.left) / zoom.times;
    this.setZoom({ ...zoom, x, y: zoom.y + dy / (frame.bottom - frame.top) / zoom.times });
  }

  setZoom({ times, x, y }) {
    this.zoom = { times, x: clamp(x, 0, 1 - 1 / times), y: clamp(y, 0, 1 - 1 / times) };
    this.draw();
  }

  draw(animate = false) {
    const { plot, box, viewer } = this;
    if (!plot || !(box?.width > 60 && box.height > 40)) return;
    const [width, height] = [box.width / viewer.unit, box.height / viewer.unit];
    const frame = new Frame(plot, width, height, this.zoom);
    const place = [
      width,
      height,
      frame.left,
      frame.bottom,
      frame.x0,
      frame.x1,
      frame.y0,
      frame.y1,
      plot.y.log,
    ].join();
    const [before, moves] = [this.frame, animate && !stillness.matches && !this.held];
    this.frame = frame;
    if (place !== this.place) this.layOut(place);
    this.drawCrowds();
    if (moves && before && before.plot.y.label !== plot.y.label) this.turnOver(before);
    this.drawShapes(moves);
    this.drawLists();
    const d = plot.y.endless ? clippedOf(plot, frame, viewer.look) : "";
    setAttributes(this.clipped, { d, style: paintOf(viewer.look.styles.clipped) });
    viewer.onPainted();
  }

  layOut(place) {
    const { frame } = this;
    this.place = place;
    for (const sheet of this.sheets)
      sheet.setAttribute("viewBox", `0 0 ${frame.width} ${frame.height}`);
    const [y, bottom] = this.plot.y.endless ? [0, frame.height] : [frame.top, frame.bottom];
    const x = frame.left - (this.plot.y.endless && this.zoom.times === 1 ? 8 : 0);
    const [width, height] = [(this.plot.y.endless ? frame.width : frame.right) - x, bottom - y];
    for (const layer of [this.crowdLayer, this.shapeLayer]) {
      setAttributes(layer, { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` });
    }
    this.axes.replaceChildren(frame.draw());
    this.resetZoom.disabled = this.zoom.times === 1;
    // For whoever has to find a place in the data on the page, as a test does.
    const { left, right, top, x0, x1, y0, y1 } = frame;
    this.canvas.dataset.view = JSON.stringify({
      left,
      right,
      top,
      bottom: frame.bottom,
      x0,
      x1,
      y0,
      y1,
    });
  }

  drawCrowds() {
    const wanted = this.plot.marks.filter(isCrowd);
    for (const { element } of this.crowds.splice(wanted.length)) element.remove();
    wanted.forEach((marks, k) => {
      this.crowds[k] ??= { element: this.crowdLayer.appendChild(svg("path")), made: [] };
      const crowd = this.crowds[k];
      const made = [this.place, marks.role, marks.x, marks.y, marks.rows, marks.colours];
      if (made.every((part, j) => part === crowd.made[j])) return;
      const [d, style] = crowdOf(marks, this.frame, this.viewer.look);
      crowd.made = made;
      setAttributes(crowd.element, { style, "data-role": marks.role }).setAttribute("d", d);
    });
  }

  // A crowd of bars moves only when the axis changes its meaning.
  turnOver(before) {
    const { frame } = this;
    const old = before.plot.marks.find(({ kind }) => kind === "bars");
    if (!old || !isCrowd(old)) return;
    const from = Float64Array.from(old.y, (height) => frame.dataAt(0, before.y(height)).y);
    const started = performance.now();
    const step = () => {
      if (this.frame !== frame) return;
      const rest = (1 - Math.min((performance.now() - started) / MOTION, 1)) ** 3;
      const between = (to, row) => (1 - rest) * Math.min(to, frame.y1) + rest * from[row];
      frame.plot.marks.filter(isCrowd).forEach((marks, k) => {
        if (marks.kind !== "bars") return;
        const y = rest ? Float64Array.from(marks.y, between) : marks.y;
        const [d] = crowdOf({ ...marks, y }, frame, this.viewer.look);
        this.crowds[k].element.setAttribute("d", d);
        this.crowds[k].made = [];
      });
      if (rest) requestAnimationFrame(step);
    };
    step();
  }

  drawShapes(animate) {
    const { frame, shapes: before } = this;
    const { styles } = this.viewer.look;
    const all = this.plot.marks
      .filter((marks) => !isCrowd(marks))
      .flatMap((marks) => shapesOf(marks, frame));
    this.shapes = new Map();
    for (const shape of withoutCoveredTags(all)) {
      const old = before.get(shape.id);
      before.delete(shape.id);
      const { role, scale, rows } = shape.marks;
      const layer = shape.kind === "dots" && !rows ? "rings" : shape.kind;
      shape.group =
        old?.group ?? this.layers[layer].appendChild(svg("g", {}, svg("path"), svg("text")));
      setAttributes(shape.group, { "data-role": role, "data-row": shape.row ?? "" });
      setAttributes(shape.group.firstChild, {
        style: paintOf(styles[role], shape.colour, scale),
      });
      const start = old?.now.length === shape.points.length ? old.now : birthplace(shape, frame);
      shape.from = animate ? start : shape.points;
      shape.isMoving = shape.from.some((value, k) => value !== shape.points[k]);
      this.shapes.set(shape.id, shape);
    }
    for (const { group } of before.values()) group.remove();
    cancelAnimationFrame(this.animation);
    this.started = performance.now();
    this.move([...this.shapes.values()]);
  }

  // Put each shape where it has got to by now, and come back for those that are still moving.
  move(shapes) {
    const time = Math.min((performance.now() - this.started) / MOTION, 1);
    const eased = 1 - (1 - time) ** 3;
    for (const shape of shapes) {
      shape.now =
        this.whereHeld(shape) ??
        shape.points.map((to, k) => to + (shape.from[k] - to) * (1 - eased));
      const { d, label } = outlineOf(shape, shape.now, this.frame, this.viewer.look);
      const [path, text] = shape.group.children;
      setAttributes(path, { d });
      setText(text, label ? shape.text : "");
      if (label) setAttributes(text, { x: label.x, y: label.y, "text-anchor": label.anchor });
    }
    const moving = time < 1 ? shapes.filter((shape) => shape.isMoving) : [];
    this.element.toggleAttribute("data-moving", moving.length > 0);
    if (moving.length) this.animation = requestAnimationFrame(() => this.move(moving));
  }

  // The shapes of a held point, or a held level, are under the pointer whatever the scene says.
  whereHeld({ kind, row, points }) {
    const { held } = this;
    if (!held) return null;
    if (held.row === undefined) return kind === "level" ? [0, held.y] : null;
    const home = this.find(held.row);
    if (!home) return null;
    const isHome = (k) => points[k] === home.x && points[k + 1] === home.y;
    const whole =
      kind !== "arrows" &&
      kind !== "tags" &&
      (row === held.row || (row === undefined && isHome(0)));
    const shift = [held.x - home.x, held.y - home.y];
    return points.map((value, k) =>
      whole || (kind === "arrows" && isHome(k - (k % 2))) ? value + shift[k % 2] : value,
    );
  }

  hold(held) {
    this.held = held;
    this.found = null;
    this.started = -MOTION;
    this.move([...this.shapes.values()]);
    this.point(held?.row ?? null);
  }

  drawLists() {
    const { frame } = this;
    const cells = this.plot.lists.flatMap((list, k) =>
      list.cells.map((cell, at) => {
        const { way } = frame.lists[k];
        const [x, y] = [frame.x(at), frame.listTop(k) + (way === "staggered" && at % 2 ? 23 : 9)];
        const place =
          way === "turned"
            ? { transform: `translate(${x} ${y - 6})rotate(-90)`, "text-anchor": "end" }
            : { x, y };
        return svg(
          "text",
          { class: `ot-${cell.style}`, "data-row": cell.row, ...place },
          cell.text,
        );
      }),
    );
    if (cells.length || this.lists.firstChild) this.lists.replaceChildren(...cells);
  }

  // The marks that stand for points: dots that say something, and whatever is on an endless axis.
  get pointable() {
    return this.plot.marks.filter((marks) => marks.by_row && (marks.about || this.plot.y.endless));
  }

  // Where a row is drawn: {marks, x, y}, if it is.
  find(row) {
    const { frame, found } = this;
    if (found?.row === row && found.frame === frame) return found;
    const marks = frame && row !== null && this.pointable.find(({ rows }) => rows.includes(row));
    this.found = marks
      ? { row, frame, marks, x: frame.x(marks.x[row]), y: frame.y(marks.y[row]) }
      : null;
    return this.found;
  }

  // The row that is nearest to a pixel and within reach, or null. Among bars, only x counts.
  rowAt({ x, y }, reach) {
    const { frame, plot } = this;
    let [best, least] = [null, plot.aspect ? reach ** 2 : Math.max(frame.slot / 2, 4) ** 2];
    if (x < frame.left - 4) return null;
    for (const marks of this.pointable) {
      for (const row of marks.rows) {
        const gap =
          (frame.x(marks.x[row]) - x) ** 2 + (plot.aspect ? (frame.y(marks.y[row]) - y) ** 2 : 0);
        if (gap < least) [best, least] = [row, gap];
      }
    }
    return best ?? (plot.gestures.includes("links") ? this.linkAt(x, y, reach / 2) : null);
  }

  // The two ends of the line to a row from its source, in pixels. On a map it goes the short way.
  linkTo(row) {
    const { frame, plot } = this;
    const source = this.viewer.scene.facts.source[row];
    if (source < 0) return null;
    const { x, y } = plot.marks.find((marks) => marks.by_row);
    const turns = plot.period ? Math.round((x[source] - x[row]) / plot.period) : 0;
    const from = x[source] - turns * plot.period;
    return [frame.x(from), frame.y(y[source]), frame.x(x[row]), frame.y(y[row])];
  }

  linkAt(x, y, reach) {
    let [best, least] = [null, reach];
    for (const row of this.viewer.scene.facts.source.keys()) {
      const [left, top, right, bottom] = this.linkTo(row) ?? [];
      const [dx, dy] = [right - left, bottom - top];
      const along = clamp(((x - left) * dx + (y - top) * dy) / (dx * dx + dy * dy), 0, 1);
      const gap = Math.hypot(left + along * dx - x, top + along * dy - y);
      if (gap < least) [best, least] = [row, gap];
    }
    return best;
  }

  // The number of the region at a pixel, or null. Its edge counts as inside.
  regionAt({ x, y }) {
    const { frame } = this;
    const found = this.plot.regions.findIndex(({ left, right, low, high = Infinity }) => {
      const isOver = Math.max(frame.x(left), frame.left) <= x && x <= frame.x(right);
      return isOver && frame.y(high) - 3 <= y && y <= frame.y(low) + 3;
    });
    return found < 0 ? null : found;
  }

  rowsIn({ left, right }) {
    return this.pointable.flatMap(({ x, rows }) => [
      ...rows.filter((row) => left < x[row] && x[row] < right),
    ]);
  }

  // Light a region: its box among the bars, and a halo around each of its points.
  light(region, rows) {
    const { frame, plot } = this;
    const { look } = this.viewer;
    if (!frame || (region === this.litRegion && frame === this.litFrame)) return;
    [this.litRegion, this.litFrame] = [region, frame];
    let d = "";
    if (region && plot.aspect) {
      const { x, y, scale } = this.pointable[0];
      d = speckles({ x, y, rows }, frame, glyph(look, "selected", Math.max(scale, 0.45) * 0.8));
    } else if (region) {
      const { left, right, low, high = Infinity } = region;
      d = `M${frame.x(left)} ${frame.y(low)}V${frame.y(high)}H${frame.x(right)}V${frame.y(low)}z`;
    }
    setAttributes(this.lit, {
      d,
      style: paintOf(look.styles[plot.aspect ? "selected" : "selection"]),
    });
  }

  // Light a row: a ring around its dot, or a band over its bar.
  point(row) {
    const { frame, held } = this;
    const { look } = this.viewer;
    const found = this.find(row);
    const { x, y } = (held?.row === row ? held : found) ?? {};
    const half = Math.max(frame?.slot / 2, 1.5);
    const isBar = found?.marks.kind === "bars";
    const band = () => `M${x - half} ${frame.bottom}V${frame.top}h${2 * half}V${frame.bottom}`;
    const d = !found ? "" : isBar ? band() : `M${x} ${y}${glyph(look, "hovered", 1)}`;
    const link = found && this.plot.gestures.includes("links") && this.linkTo(row);
    setAttributes(this.pointer, {
      d: link ? `${d}M${link.join(" ")}` : d,
      style: paintOf(look.styles[isBar ? "selection" : "hovered"]),
    });
  }
}

function withoutCoveredTags(shapes) {
  const placed = [];
  return shapes.filter(({ kind, points: [, , x, y], text }) => {
    if (kind !== "tags") return true;
    const half = Math.max(textWidth(text) * 0.57 + 4.5, 8.5);
    if (placed.some((tag) => Math.abs(tag.x - x) < tag.half + half && Math.abs(tag.y - y) < 17))
      return false;
    return placed.push({ x, y, half });
  });
}
