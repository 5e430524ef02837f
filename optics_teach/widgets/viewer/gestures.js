// From the mouse, pen or fingers on a plot to events in data coordinates.

import { BRACKET } from "./axes.js";
import { clamp } from "./dom.js";

const SLOP = 4; // pixels that a click may move

export function listen(view, viewer) {
  const { canvas } = view;
  const fingers = new Map();
  let press = null; // {x, y, row, mode, last}

  const can = (gesture) => view.plot.gestures.includes(gesture);
  const reach = (event) => (event.pointerType === "mouse" ? 13 : 20);
  const placeOf = ({ clientX, clientY }) => {
    const box = canvas.getBoundingClientRect();
    const scale = view.frame.width / box.width;
    return { x: (clientX - box.left) * scale, y: (clientY - box.top) * scale };
  };
  const isOnLevel = ({ y }, within) => {
    const level = can("level") && view.plot.marks.find((marks) => marks.kind === "level");
    return Boolean(level) && Math.abs(view.frame.y(level.y[0]) - y) < within;
  };

  // A drag is what its first few pixels say: sideways selects, even if it starts on the level.
  function modeOf(at, event) {
    const upright = Math.abs(at.y - press.y) > Math.abs(at.x - press.x);
    if (can("drag") && press.row !== null) return "drag";
    if (can("level") && upright) return "level";
    if (can("select") && !event.shiftKey && press.y < view.frame.bottom) return "select";
    return view.zoom.times > 1 || !can("level") ? "pan" : "level";
  }

  function follow(at, held) {
    const { frame } = view;
    const [{ x, y }, pixel] = [frame.dataAt(at.x, at.y), frame.pixel(at.y)];
    if (press.mode === "pan") view.panBy(at.x - press.last.x, at.y - press.last.y);
    if (press.mode === "select")
      viewer.ask({ type: "select", ends: [frame.dataAt(press.x, 0).x, x], held });
    if (press.mode === "level") {
      view.hold({ y: frame.y(y) });
      viewer.ask({ type: "level", y, pixel, held });
    }
    if (press.mode === "drag") {
      view.hold({ row: press.row, x: frame.x(x), y: frame.y(y) });
      viewer.ask({ type: "drag", row: press.row, x, y, pixel, held });
    }
    press.last = at;
  }

  function click(at) {
    const { frame } = view;
    const inside = at.x > frame.left && at.y < frame.bottom;
    if (can("pick") && press.row !== null) viewer.ask({ type: "pick", row: press.row });
    else if (can("add") && inside)
      viewer.ask({ type: "add", ...frame.dataAt(at.x, at.y), pixel: frame.pixel() });
    else if (can("choose")) viewer.ask({ type: "choose", region: view.regionAt(at) });
    else if (can("select")) viewer.ask({ type: "select", ends: bracketAt(view, at) });
    else if (can("level") && inside)
      viewer.ask({ type: "level", y: frame.dataAt(0, at.y).y, pixel: frame.pixel(at.y) });
  }

  function pinch(id, at) {
    const [before, other] = [fingers.get(id), [...fingers].find(([key]) => key !== id)[1]];
    const apart = (place) => Math.hypot(place.x - other.x, place.y - other.y) || 1;
    view.zoomBy(apart(at) / apart(before), { x: (at.x + other.x) / 2, y: (at.y + other.y) / 2 });
    view.panBy((at.x - before.x) / 2, (at.y - before.y) / 2);
  }

  function release(event) {
    fingers.delete(event.pointerId);
    if (press?.mode) follow(event.type === "pointerup" ? placeOf(event) : press.last, false);
    else if (press && event.type === "pointerup") click(placeOf(event));
    press = null;
    viewer.isPressed = false;
  }

  canvas.onpointerdown = (event) => {
    if (event.button !== 0 || !view.frame) return;
    const at = placeOf(event);
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, at);
    if (press?.mode) follow(press.last, false);
    press = fingers.size === 1 ? { ...at, row: view.rowAt(at, reach(event)), last: at } : null;
    viewer.isPressed = true;
    viewer.hover(press?.row ?? null, view, view.regionAt(at));
  };
  canvas.onpointermove = (event) => {
    if (!view.frame) return;
    const at = placeOf(event);
    if (fingers.size === 2 && fingers.has(event.pointerId)) {
      pinch(event.pointerId, at);
    } else if (press) {
      if (!press.mode && Math.hypot(at.x - press.x, at.y - press.y) > SLOP) {
        press.mode = modeOf(at, event);
        viewer.hover(null);
      }
      if (press.mode) follow(at, true);
    } else {
      const row = view.rowAt(at, reach(event));
      const region = view.regionAt(at);
      const onPoint = row !== null && (can("drag") ? "grab" : can("pick") && "pointer");
      const onRegion = region !== null && can("choose") && "pointer";
      canvas.style.cursor =
        (isOnLevel(at, 10) && "ns-resize") ||
        onPoint ||
        onRegion ||
        (can("add") ? "crosshair" : "");
      viewer.hover(row, view, region);
    }
    if (fingers.has(event.pointerId)) fingers.set(event.pointerId, at);
  };
  canvas.onpointerup = release;
  canvas.onpointercancel = release;
  canvas.onpointerleave = (event) => event.pointerType === "mouse" && viewer.hover(null);
  canvas.oncontextmenu = (event) => {
    if (!can("add")) return;
    event.preventDefault();
    event.stopPropagation();
    press = null;
    viewer.ask({ type: "remove", row: view.rowAt(placeOf(event), 16) });
  };

  // The page keeps its scroll, unless a finger is on something that it can drag.
  const onTouch = (event) => {
    const at = view.frame && placeOf(event.touches[0]);
    const grabs = at && (isOnLevel(at, 20) || (can("drag") && view.rowAt(at, 20) !== null));
    if (event.cancelable && (grabs || event.touches.length > 1)) event.preventDefault();
  };
  const onWheel = (event) => {
    const sideways = view.zoom.times > 1 && Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (event.ctrlKey || event.metaKey)
      view.zoomBy(2 ** (-clamp(event.deltaY, -40, 40) / 70), placeOf(event));
    else if (sideways) view.panBy(-event.deltaX, 0);
    else return;
    event.preventDefault();
  };
  canvas.addEventListener("touchstart", onTouch, { passive: false });
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

// The two ends of the bracket that is nearest to a place under the plot, or nothing.
function bracketAt({ plot, frame }, at) {
  const [{ x }, line] = [frame.dataAt(at.x, 0), (at.y - frame.bottom) / BRACKET - 0.7];
  let [ends, least] = [[], line > -1 ? 2 : 0];
  for (const marks of plot.marks.filter(({ kind }) => kind === "brackets")) {
    marks.x.forEach((left, k) => {
      const gap = Math.abs(marks.y[k] - line);
      if (left <= x && x <= marks.x2[k] && gap < least)
        [ends, least] = [[left + 0.5, marks.x2[k] - 0.5], gap];
    });
  }
  return ends;
}
