// From data to pixels, and the ticks that show it.

import { clamp, svg, textWidth } from "./dom.js";

export const FINITE = 0.86; // the share of an endless axis that is under its clipping line
export const BRACKET = 8; // the height of a line of brackets
const LINE = 17;

export const inFull = (value) => String(Number(value.toPrecision(10))).replace("-", "−");

export class Frame {
  // `zoom` is {times, x, y}: how much is magnified, and the view's corner as shares of the whole.
  constructor(plot, width, height, zoom) {
    Object.assign(this, { plot, width, height, zoom });
    this.top = plot.y.endless ? 10 : 3;
    this.right = width - 6;
    const heads = plot.lists.map((list) => textWidth(this.head(list)) + 6);
    // The margin depends on the ticks, and the ticks a little on the margin.
    this.fit(Math.max(plot.y.ticks === "none" ? 6 : 26, ...heads));
    this.fit(Math.max(this.left, ...this.ticks("y").map(([, text]) => textWidth(text) + 7)));
  }

  head(list) {
    return this.width > 470 ? list.head : list.short_head;
  }

  fit(left) {
    const { plot, zoom } = this;
    this.left = left;
    this.slot = ((this.right - left) / (plot.x.high - plot.x.low)) * zoom.times;
    this.lists = plot.lists.map((list) => listLayout(list, this.slot));
    this.below = plot.strip * BRACKET + this.lists.reduce((sum, list) => sum + list.height, 0);
    this.bottom = this.height - this.below - (plot.x.ticks === "none" ? 3 : LINE + 1);
    const [across, down] = [this.right - left, this.bottom - this.top];
    let [wide, tall] = [plot.x.high - plot.x.low, plot.y.high - plot.y.low];
    if (plot.aspect) {
      const unit = Math.min(across / wide, down / (tall * plot.aspect));
      [wide, tall] = [across / unit, down / (unit * plot.aspect)];
    }
    const range = (axis, size, share) => {
      const low = (axis.low + axis.high - size) / 2 + share * size;
      return [low, low + size / zoom.times];
    };
    [this.x0, this.x1] = range(plot.x, wide, zoom.x);
    [this.y0, this.y1] = plot.aspect ? range(plot.y, tall, zoom.y) : [plot.y.low, this.tallest()];
  }

  // Zoomed in, the scale fits the bars that are in view.
  tallest() {
    const { y, marks } = this.plot;
    if (this.zoom.times === 1 || y.log) return y.high;
    const heights = [];
    for (const some of marks.filter((each) => each.by_row)) {
      for (const row of some.rows) {
        const [x, height] = [some.x[row], some.y[row]];
        if (x >= this.x0 && x <= this.x1 && height > 0 && height < Infinity) heights.push(height);
      }
    }
    const usual = Float64Array.from(heights).sort()[Math.floor(0.93 * heights.length)];
    return Math.min(y.high, 1.5 * (usual ?? y.high));
  }

  x(value) {
    return this.left + ((value - this.x0) / (this.x1 - this.x0)) * (this.right - this.left);
  }

  y(value) {
    const { log, endless } = this.plot.y;
    let share = (value - this.y0) / (this.y1 - this.y0);
    if (log) share = Math.log(value / this.y0) / Math.log(this.y1 / this.y0);
    if (endless) share = value === Infinity ? 1 : FINITE * clamp(share, 0, 1);
    return this.bottom - share * (this.bottom - this.top);
  }

  // The place in the data under a pixel, which is kept inside the plot.
  dataAt(x, y) {
    const { log, endless } = this.plot.y;
    const across = clamp((x - this.left) / (this.right - this.left), 0, 1);
    const up = clamp((this.bottom - y) / (this.bottom - this.top) / (endless ? FINITE : 1), 0, 1);
    const height = log ? this.y0 * (this.y1 / this.y0) ** up : this.y0 + up * (this.y1 - this.y0);
    return { x: this.x0 + across * (this.x1 - this.x0), y: height };
  }

  // How much data a pixel takes: along x on equal axes, and otherwise along y at that height.
  pixel(y = 0) {
    if (this.plot.aspect) return (this.x1 - this.x0) / (this.right - this.left);
    const step = 1 / (FINITE * (this.bottom - this.top));
    if (!this.plot.y.log) return step * (this.y1 - this.y0);
    return step * Math.log(this.y1 / this.y0) * this.dataAt(0, y).y;
  }

  // Pairs of a value and its text.
  ticks(name) {
    const { ticks: kind, log, endless } = this.plot[name];
    if (kind === "none") return [];
    const [low, high] = name === "x" ? [this.x0, this.x1] : [this.y0, this.y1];
    const length = name === "x" ? this.right - this.left : this.bottom - this.top;
    const label = (value) => (kind.endsWith("itude") ? degrees(value, kind) : inFull(value));
    const spaced = (gap) => {
      const whole = kind === "whole" || (this.plot.grid && high - low > 5);
      const least = Math.max(((high - low) * gap) / length, whole ? 1 : 0);
      return roundValues(
        low,
        high,
        least,
        kind.endsWith("itude") ? [1, 2, 3, 6, 10] : [1, 2, 5, 10],
      );
    };
    let values = log
      ? powers(low, high, length)
      : spaced(this.plot.grid ? 22 : name === "x" ? 56 : 32);
    const widest = Math.max(0, ...values.map((value) => textWidth(label(value))));
    if (name === "x" && widest > (this.plot.grid ? 16 : 46)) values = spaced(widest + 14);
    if (kind === "latitude") values = values.filter((value) => Math.abs(value) <= 90);
    return [...values.map((value) => [value, label(value)]), ...(endless ? [[Infinity, "∞"]] : [])];
  }

  draw() {
    const { left, right, top, bottom, plot } = this;
    const box = plot.y.endless ? `V${bottom}H${right}` : `V${bottom}H${right}V${top}Z`;
    const parts = [];
    let grid = "";
    for (const [value, text] of this.ticks("x")) {
      const [x, half] = [this.x(value), textWidth(text) / 2];
      if (plot.grid) grid += `M${x} ${top}V${bottom}`;
      if (x > half && x < this.width - half) {
        parts.push(svg("text", { x, y: bottom + this.below + 11, "text-anchor": "middle" }, text));
      }
    }
    for (const [value, text] of this.ticks("y")) {
      const y = this.y(value);
      if (plot.grid || plot.y.endless) grid += `M${left} ${y}H${right}`;
      const isOverHeads = plot.lists.length > 1 && y > bottom - 4;
      if (y > 7 && !isOverHeads)
        parts.push(svg("text", { x: left - 5, y, "text-anchor": "end" }, text));
    }
    plot.lists.forEach((list, k) => {
      parts.push(
        svg("text", { x: left - 5, y: this.listTop(k) + 9, "text-anchor": "end" }, this.head(list)),
      );
    });
    const lines = [
      svg("path", { class: "ot-grid", d: grid }),
      svg("path", { d: `M${left} ${top}${box}` }),
    ];
    return svg("g", { class: "ot-axes" }, ...lines, ...parts);
  }

  listTop(k) {
    const above = this.lists.slice(0, k).reduce((sum, list) => sum + list.height, 0);
    return this.bottom + this.plot.strip * BRACKET + 2 + above;
  }
}

// Cells that are too wide for their bars take turns on two lines, or else stand on end.
function listLayout(list, slot) {
  const widest = textWidth(list.widest) + 2;
  if (widest <= slot + 3) return { way: "level", height: LINE };
  if (widest <= 2 * slot) return { way: "staggered", height: LINE + 14 };
  return { way: "turned", height: widest + 5 };
}

function roundValues(low, high, least, steps) {
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * steps.find((times) => times * power >= least * 0.999999);
  const first = Math.ceil(low / step - 1e-9);
  const length = clamp(Math.floor(high / step + 1e-9) - first + 1 || 0, 0, 100);
  return Array.from({ length }, (_, k) => (first + k) * step);
}

function powers(low, high, length) {
  const [first, last] = [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
  const decade = (FINITE * length) / Math.log10(high / low);
  const values = [];
  for (let power = first; power <= last; power += Math.ceil(16 / decade)) {
    for (const times of decade > 60 ? [1, 2, 5] : [1]) values.push(times * 10 ** power);
  }
  return values.filter((value) => value >= low && value <= high);
}

function degrees(value, kind) {
  const angle = kind === "longitude" ? ((((value + 180) % 360) + 360) % 360) - 180 : value;
  const size = Number(Math.abs(angle).toFixed(7));
  const side = (kind === "longitude" ? "WE" : "SN")[Number(angle > 0)];
  return `${size}°${size === 0 || size === 180 ? "" : side}`;
}
