// From marks to SVG paths. A few marks become one shape each, and can move. A crowd is one path.

import { BRACKET } from "./axes.js";
import { clamp, textWidth } from "./dom.js";

const CROWD = 150;
const tenth = (value) => Math.round(value * 10) / 10;

export const isCrowd = (marks) => marks.kind === "line" || (marks.by_row && marks.x.length > CROWD);

export function paintOf(style, colour, scale = 1) {
  const paint = `var(--ot-${colour ?? style.colour})`;
  return (
    `fill:${paint};fill-opacity:${style.fill};stroke:${paint};` +
    `stroke-width:${style.width * scale ** 0.7};stroke-dasharray:${style.dashed ? "5 4" : "none"}`
  );
}

// A symbol, drawn from wherever the pen is.
export function glyph(look, role, scale) {
  const { symbol, size } = look.styles[role];
  const r = (size * scale) / 2;
  if (symbol === "circle")
    return `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
  const corners = look.symbols[symbol];
  let [path, pen, command] = ["", [0, 0], "m"];
  for (const corner of corners) {
    if (corner) {
      path += `${command}${((corner[0] - pen[0]) * r).toFixed(2)} ${((corner[1] - pen[1]) * r).toFixed(2)}`;
      pen = corner;
    }
    command = corner ? "l" : "m";
  }
  return corners.includes(null) ? path : `${path}z`;
}

// Each mark as {id, row, kind, points}, where the points are pixels: x, y, x, y, …
export function shapesOf(marks, frame) {
  const { kind, rows, by_row: byRow } = marks;
  const count = kind === "outline" ? 1 : (rows ?? marks.x ?? marks.y).length;
  return Array.from({ length: count }, (_, k) => {
    const [row, at] = [rows?.[k], byRow ? rows[k] : k];
    const first = () => [frame.x(marks.x[at]), frame.y(marks.y[at])];
    const second = () => [frame.x(marks.x2[at]), frame.y(marks.y2[at])];
    const ends = () => [frame.x(marks.x[at]), frame.x(marks.x2[at])];
    const points = {
      dots: first,
      bars: first,
      texts: first,
      level: () => [0, frame.y(marks.y[at])],
      band: ends,
      brackets: () => [...ends(), frame.bottom + (marks.y[at] + 0.9) * BRACKET],
      arrows: () => [...first(), ...second()],
      outline: () => [
        ...second(),
        ...[...marks.x].flatMap((x, j) => [frame.x(x), frame.y(marks.y[j])]),
      ],
      // A tag stays as near to its cluster as it was before any zoom.
      tags: () => [
        ...first(),
        ...second().map((to, j) => first()[j] + (to - first()[j]) / frame.zoom.times),
      ],
    }[kind]();
    const [text, colour] = [marks.texts[k], marks.colours?.[k % marks.colours.length]];
    // Over the bars, a tag whose place is in view keeps all of itself in view.
    if (
      kind === "tags" &&
      frame.plot.y.endless &&
      frame.left < points[0] &&
      points[0] < frame.right
    ) {
      const half = textWidth(text) * 0.57 + 4;
      points[0] = points[2] = clamp(points[0], frame.left + half - 8, frame.width - half - 1);
    }
    // An arrow from another point is another arrow, and sets out anew.
    const which =
      kind === "arrows" && !marks.id ? `${marks.x[k]} ${marks.y[k]} ${row ?? k}` : (row ?? k);
    const id = `${kind} ${marks.id || marks.role} ${kind === "tags" ? text : which}`;
    return { id, row, kind, marks, at, points, text, colour };
  });
}

// Where a new shape starts from: a circle from its centre, an arrow from its tail, a bar from 0.
export function birthplace({ kind, points }, frame) {
  if (kind === "outline" || kind === "arrows") return points.map((_, k) => points[k % 2]);
  return kind === "bars" ? [points[0], frame.bottom] : points;
}

// A shape's path, and its label: {x, y, anchor}, if it has one.
export function outlineOf(shape, points, frame, look) {
  const { kind, marks, at, text } = shape;
  const [x, y, x2, y2] = points;
  if (kind === "dots")
    return { d: marks.scale ? `M${x} ${y}${glyph(look, marks.role, marks.scale)}` : "" };
  if (kind === "bars") return { d: bar(x, y, frame.slot * (frame.slot > 5 ? 0.4 : 0.5), frame) };
  if (kind === "band")
    return { d: `M${x - 1} ${frame.bottom}V${frame.top}H${y + 1}V${frame.bottom}` };
  if (kind === "brackets") {
    const gap = Math.min(1.5, (y - x) / 4);
    return { d: `M${x + gap} ${x2 - 3.5}v3.5H${y - gap}v-3.5` };
  }
  if (kind === "level") {
    const label = { x: frame.right - 4, y: y < 22 ? y + 11 : y - 10, anchor: "end" };
    return { d: `M${frame.left} ${y}H${frame.right}`, label };
  }
  if (kind === "texts") {
    const [across, up] = [marks.x2[at], marks.y2[at]];
    const gap = across && up ? 9 : 14;
    const anchor = ["end", "middle", "start"][across + 1];
    return { d: "", label: { x: x + across * gap, y: y - up * (gap + 5), anchor } };
  }
  if (kind === "tags") {
    const half = Math.max(textWidth(text) * 0.57 - 4, 0);
    const pill = `M${x2 - half} ${y2 - 8.5}a8.5 8.5 0 0 0 0 17h${2 * half}a8.5 8.5 0 0 0 0 -17z`;
    return { d: `M${x} ${y}L${x2} ${y2}${pill}`, label: { x: x2, y: y2, anchor: "middle" } };
  }
  if (kind === "outline") {
    const edge = points.slice(2);
    const path = (shift) =>
      `M${edge.map((value, k) => tenth(k % 2 ? value : value + shift)).join(" ")}`;
    return { d: shifts(frame).map(path).join("") };
  }
  const gap = 8 * marks.scale;
  const d = shifts(frame).map((shift) => arrow(x + shift, y, x2 + shift, y2, gap));
  const length = Math.hypot(x2 - x, y2 - y);
  if (!text || length < textWidth(text) + 4 * gap) return { d: d.join("") };
  const away = (x2 >= x ? 1 : -1) / length; // the label goes on the arrow's upper side
  const [across, down] = [(y2 - y) * away * (textWidth(text) / 2 + 5), (x - x2) * away * 10];
  const label = { x: (x + x2) / 2 + across, y: (y + y2) / 2 + down, anchor: "middle" };
  return { d: d.join(""), label };
}

// On a map, a line is drawn a full turn to each side as well.
function shifts(frame) {
  const turn = frame.x(frame.plot.period) - frame.x(0);
  return turn ? [-turn, 0, turn] : [0];
}

function bar(x, y, half, frame) {
  return `M${tenth(x - half)} ${frame.bottom}V${tenth(Math.min(y, frame.bottom - 1))}H${tenth(x + half)}V${frame.bottom}`;
}

// It stops short of both its points. A short one gets no head.
function arrow(x, y, x2, y2, gap) {
  const length = Math.hypot(x2 - x, y2 - y);
  if (length <= 2.8 * gap) return `M${x} ${y}L${x2} ${y2}`;
  const [dx, dy] = [((x2 - x) * gap) / length, ((y2 - y) * gap) / length];
  const barb = (side) => `${x2 - 1.85 * dx + (side * dy) / 2} ${y2 - 1.85 * dy - (side * dx) / 2}`;
  const tip = `${x2 - dx} ${y2 - dy}`;
  return `M${x + dx} ${y + dy}L${tip}M${barb(1)}L${tip}L${barb(-1)}`;
}

// The path of a crowd, and its paint.
export function crowdOf(marks, frame, look) {
  const [style, colour] = [look.styles[marks.role], marks.colours?.[0]];
  if (marks.kind === "line") return [polyline(marks, frame), paintOf(style, colour)];
  if (marks.kind === "bars") {
    const thin = frame.slot < 4; // too thin to be hollow
    const solid = { ...style, fill: Math.max(style.fill, 0.4), width: 0 };
    if (style.dashed)
      return [columns(marks, frame, thin ? 0 : frame.slot * 0.4), paintOf(style, colour)];
    const paint = `${paintOf(thin ? solid : style, colour)};shape-rendering:crispEdges`;
    return [columns(marks, frame, Math.max(frame.slot * (frame.slot > 5 ? 0.4 : 0.5), 0.5)), paint];
  }
  const scale = marks.scale && Math.min(1, marks.scale * frame.zoom.times ** 0.3);
  return [
    scale ? speckles(marks, frame, glyph(look, marks.role, scale)) : "",
    paintOf(style, colour, scale),
  ];
}

// One symbol for each pixel that has points.
export function speckles({ x, y, rows }, frame, symbol) {
  const stride = Math.ceil(frame.width) + 1;
  const covered = new Uint8Array(stride * (Math.ceil(frame.height) + 1));
  const parts = [];
  for (const row of rows) {
    const [across, down] = [frame.x(x[row]), frame.y(y[row])];
    const pixel = Math.floor(down) * stride + Math.floor(across);
    if (across < 0 || across > frame.width || covered[pixel] !== 0) continue;
    covered[pixel] = 1;
    parts.push(`M${tenth(across)} ${tenth(down)}`);
  }
  return parts.length ? parts.join(symbol) + symbol : "";
}

// Bars that share a pixel's column are as tall as the tallest of them.
function columns({ x, y, rows }, frame, half) {
  const tallest = new Map();
  for (const row of rows) {
    const across = frame.slot < 1 ? Math.floor(frame.x(x[row])) + 0.5 : frame.x(x[row]);
    const inView = across > frame.left - half && across < frame.right + half;
    if (inView && !(tallest.get(across) > y[row])) tallest.set(across, y[row]);
  }
  const path = ([across, height]) =>
    half
      ? bar(across, frame.y(height), half, frame)
      : `M${across} ${frame.bottom}V${frame.y(height)}`;
  return [...tallest].map(path).join("");
}

function polyline({ x, y }, frame) {
  const parts = [];
  for (const shift of shifts(frame)) {
    let [command, last] = ["M", ""];
    for (let k = 0; k < x.length; k++) {
      const across = frame.x(x[k]) + shift;
      const lifted =
        Number.isNaN(across) || (shift && Math.abs(across - frame.width / 2) > frame.width);
      const place = lifted ? "" : `${tenth(across)} ${tenth(frame.y(y[k]))}`;
      if (place && place !== last) parts.push(command + place);
      [command, last] = [lifted ? "M" : "L", place];
    }
  }
  return parts.join("");
}

// An arrowhead over each bar that is too tall for the scale.
export function clippedOf(plot, frame, look) {
  const places = new Map(); // one for every few pixels
  for (const { x, y, rows } of plot.marks.filter((marks) => marks.kind === "bars")) {
    for (const row of rows) {
      if (y[row] <= frame.y1 || y[row] === Infinity) continue;
      places.set(Math.round(frame.x(x[row]) / 7), frame.x(x[row]));
    }
  }
  const symbol = glyph(look, "clipped", 0.8);
  return [...places.values()].map((x) => `M${x} ${frame.y(frame.y1) - 5}${symbol}`).join("");
}
