// Paints the frames that Python sends, and reports the pointer, the keys and the transport.
// It knows nothing about clustering.

const SPEEDS = [0.5, 1, 2, 5, 20, 200, 2000]; // steps a second
const LATEST_WINS = ["seek", "hover", "drag"];
const PAGE = `
  <div class="transport" hidden>
    <button aria-label="First step" title="First step (Home)">|◀\ufe0e</button>
    <button aria-label="Previous step" title="Previous step (←)">◀\ufe0e</button>
    <button aria-label="Play" title="Play or pause (space)" class="play">Play</button>
    <button aria-label="Next step" title="Next step (→)">▶\ufe0e</button>
    <button aria-label="Next point" title="Next point (Shift+→)">Next point</button>
    <button aria-label="Last step" title="Last step (End)">▶\ufe0e|</button>
    <input aria-label="Step" type="range" min="0" value="0">
    <span class="count"></span>
    <select aria-label="Speed">
      ${SPEEDS.map((n) => `<option value="${n}">${n} step${n === 1 ? "" : "s"}/s</option>`).join("")}
    </select>
    <button class="action"></button>
  </div>
  <div class="caption" role="status" aria-live="polite"></div>
  <div class="main"><canvas role="img"></canvas><div class="beside"></div></div>
  <div class="below"></div>
  <div class="error" role="alert" hidden></div>`;

function render({ model, el }) {
  const root = el.appendChild(document.createElement("div"));
  root.className = "optics-teach tex2jax_ignore mathjax_ignore";
  root.tabIndex = 0;
  root.innerHTML = PAGE;
  const $ = (selector) => root.querySelector(selector);
  const named = (name) => $(`[aria-label="${name}"]`);
  const canvas = $("canvas"), slider = named("Step"), speed = named("Speed");
  const view = Math.random();
  let frame = { serial: null, keys: [], size: model.get("size") };
  canvas.style.width = `${frame.size[0]}px`;
  [canvas.width, canvas.height] = frame.size;

  // Requests. One is in flight at a time, and those that pile up behind it are merged.
  const waiting = [];
  let inFlight = false, patience;

  function ask(event) {
    const last = waiting.at(-1);
    if (last?.type === "move" && event.type === "move" && last.by * event.by > 0) last.by += event.by;
    else if (last?.type === event.type && LATEST_WINS.includes(event.type)) waiting.splice(-1, 1, event);
    else waiting.push(event);
    sendNext();
  }

  function sendNext() {
    if (!inFlight && waiting.length) {
      inFlight = true;
      patience = setTimeout(() => complain(
        "Waiting for Python. If the kernel was restarted, run this cell again."), 4000);
      model.send({ ...waiting.shift(), view });
    }
    root.dataset.busy = inFlight;
  }

  function complain(text) {
    $(".error").textContent = text;
    $(".error").hidden = !text;
  }

  // Frames. Each holds only the strips that differ from the frame before it.
  async function paint(next, buffers) {
    if (next.serial && next.base !== null && next.base !== frame.serial) {
      if (frame.serial !== null && !waiting.some((event) => event.type === "hello")) hello();
    } else if (next.serial) {
      const stream = new Response(buffers[0]).body.pipeThrough(new DecompressionStream("deflate"));
      const bytes = await new Response(stream).arrayBuffer();
      if (next.base === null) [canvas.width, canvas.height] = next.pixels;
      let offset = 0;
      for (const [x, y, width, height] of next.strips) {
        const rgba = new Uint8ClampedArray(bytes, offset, 4 * width * height);
        canvas.getContext("2d").putImageData(new ImageData(rgba, width, height), x, y);
        offset += rgba.length;
      }
      show(next);
    }
    complain(next.error);
    if (next.error) pause();
    if (next.view === view) {
      inFlight = false;
      clearTimeout(patience);
      if (playing) schedule();
    }
    if (next.behind && !inFlight && !waiting.length) ask({ type: "catch_up" });
    sendNext();
  }

  function show(next) {
    if (next.caption !== frame.caption) $(".caption").textContent = next.caption;
    $(".caption").dataset.lines = next.lines;
    $(".caption").style.height = `${18 * next.lines}px`;
    for (const side of ["beside", "below"]) {
      if (next[side] !== frame[side]) $(`.${side}`).innerHTML = next[side];
    }
    $(".beside").hidden = !next.beside;
    canvas.style.cursor = next.cursor;
    canvas.ariaLabel = next.caption;
    $(".transport").hidden = !next.last;
    if (next.last) {
      if (!slider.max) speed.value = next.last < 150 ? 1 : next.last < 3000 ? 20 : 200;
      slider.max = next.last;
      if (!waiting.some((event) => event.type === "seek")) slider.value = next.step;
      $(".count").textContent = `step ${next.step} of ${next.last}`;
      $(".count").style.minWidth = `${8 + 2 * String(next.last).length}ch`;
      $(".action").textContent = next.action;
      $(".action").hidden = !next.action;
    }
    if (!next.last) pause();
    // ipywidgets shows a slider's label, but does not tell a screen reader.
    for (const handle of whole().querySelectorAll(".noUi-handle:not([aria-label])")) {
      handle.ariaLabel = handle.closest(".widget-slider").querySelector("label").textContent;
    }
    frame = next;
    root.dataset.frame = next.serial;
    if (next.step !== undefined) root.dataset.step = next.step;
  }

  let painting = Promise.resolve();
  const receive = (next, buffers) => {
    painting = painting.then(() => paint(next, buffers)).catch((error) => complain(String(error)));
  };
  model.on("msg:custom", receive);

  function hello() {
    ask({ type: "hello", ratio: devicePixelRatio });
  }
  function watchRatio() { // zooming, or moving to another screen
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", () => {
      if (root.isConnected) hello(), watchRatio();
    }, { once: true });
  }

  // Play asks for a step only after the last one was painted.
  let playing = false, timer = null, lastTick = 0;

  function schedule() {
    if (frame.step >= frame.last) return pause();
    const by = Math.ceil(speed.value / 20);
    timer ??= setTimeout(() => {
      timer = null;
      lastTick = performance.now();
      ask({ type: "move", by });
    }, lastTick + (1000 * by) / speed.value - performance.now());
  }
  function setPlaying(now) {
    playing = now;
    clearTimeout(timer);
    timer = null;
    named("Play").textContent = now ? "Pause" : "Play";
    named("Play").ariaPressed = now;
  }
  const pause = () => setPlaying(false);
  function toggle() {
    setPlaying(!playing);
    lastTick = performance.now();
    if (playing) ask(frame.step >= frame.last ? { type: "seek", step: 0 } : { type: "move", by: 1 });
  }

  const go = (event) => () => (pause(), ask({ ...event }));
  const transport = {
    "First step": go({ type: "seek", step: 0 }),
    "Previous step": go({ type: "move", by: -1 }),
    "Play": toggle,
    "Next step": go({ type: "move", by: 1 }),
    "Next point": go({ type: "next_point" }),
    "Last step": () => go({ type: "seek", step: frame.last })(),
  };
  for (const [name, act] of Object.entries(transport)) named(name).onclick = act;
  slider.oninput = () => go({ type: "seek", step: slider.valueAsNumber })();
  $(".action").onclick = go({ type: "action" });

  // Keys. Shift+Enter and chords go on to the notebook. It must not act on the others, or an arrow
  // would leave the widget and "x" would cut the cell. Notebook 7 sees a key before its target does.
  const whole = () => root.closest(".widget-vbox") ?? root;
  const forNotebook = (e) => e.ctrlKey || e.metaKey || e.altKey || (e.shiftKey && e.key === "Enter");
  const shield = (event) => whole().contains(event.target)
    && event.target.toggleAttribute("data-lm-suppress-shortcuts", !forNotebook(event));
  addEventListener("keydown", shield, true);

  root.onkeydown = (event) => {
    const { key, shiftKey: shift, target } = event;
    if (forNotebook(event)) return;
    const native = target === speed ? key.startsWith("Arrow") || key === " "
      : target.tagName === "BUTTON" && (key === " " || key === "Enter");
    const button = frame.last && {
      "Home": "First step", "ArrowLeft": "Previous step", " ": "Play", "End": "Last step",
      "ArrowRight": shift ? "Next point" : "Next step",
    }[key];
    if (!native && !button && !frame.keys.includes(key)) return;
    event.stopPropagation();
    if (native) return;
    event.preventDefault();
    if (button) transport[button]();
    else ask({ type: "key", key, shift });
  };

  // The pointer, in the picture's own pixels. A press becomes a drag once it has moved a little.
  let pressed = null, moved = false, hoveredRow;
  const at = (type, event) => {
    const box = canvas.getBoundingClientRect(), scale = frame.size[0] / box.width;
    return { type, x: (event.clientX - box.left) * scale, y: (event.clientY - box.top) * scale };
  };
  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    [pressed, moved] = [event, false];
    ask(at("down", event));
  };
  canvas.onpointermove = (event) => {
    if (!pressed) return ask(at("hover", event));
    moved ||= Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) > 3;
    if (moved) ask(at("drag", event));
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (pressed) ask(at(moved || event.type === "pointercancel" ? "drop" : "click", event));
    pressed = null;
  };
  canvas.onpointerleave = () => ask({ type: "hover_row", row: null });
  canvas.oncontextmenu = (event) => {
    if (!frame.keys.includes("Delete")) return;
    event.preventDefault();
    event.stopPropagation();
    ask(at("right_click", event));
  };
  for (const side of [$(".beside"), $(".below")]) {
    side.onpointermove = side.onpointerleave = (event) => {
      const point = event.target.dataset.point, row = point === undefined ? null : Number(point);
      if (row !== hoveredRow) ask({ type: "hover_row", row });
      hoveredRow = row;
    };
  }

  hello();
  watchRatio();
  return () => {
    pause();
    clearTimeout(patience);
    removeEventListener("keydown", shield, true);
    model.off("msg:custom", receive);
  };
}

export default { render };
