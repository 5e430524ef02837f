// The page's side of the worker: requests wait until Python is ready, and its state is shown.

import { bytesOf, download } from "./show.js";
import { store } from "./storage.js";

const DRAWINGS = "drawing.";
const box = document.querySelector("#python");
const [words, progress, stop] = box.children;

export class Python {
  constructor(cells) {
    this.cells = cells;
    this.listeners = new Map(); // of the widgets, by key
    this.waiting = new Map(); // requests, by id
    this.count = 0;
    this.onRestart = [];
    stop.onclick = () => this.restart();
    this.start();
    // A drawing that has changed in another tab must not be overwritten with this tab's older one.
    store.watch(DRAWINGS, () => {
      const drawn = cells.filter(([, code]) => code.includes("PointEditor("));
      this.call("start", drawn, store.all(DRAWINGS)).catch(() => {});
      for (const [key] of drawn) this.model(key).send({ type: "hello", serial: -1 });
    });
  }

  start() {
    this.say("loading", "Loading Python…");
    this.worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.worker.onerror = () => this.fail("its script could not be loaded");
    this.worker.onmessage = ({ data }) => this.receive(data);
    this.call("start", this.cells, store.all(DRAWINGS)).then(
      () => this.say("ready"),
      (error) => this.fail(error.message),
    );
  }

  // There is no interrupting a worker. All that the learner has made is in the page, so a new one will do.
  restart() {
    this.end("Stopped. Your work is as you left it.");
    this.start();
    for (const restore of this.onRestart) restore();
  }

  fail(why) {
    const message = `Python could not start: ${why}. You can still read on, and step through small walks.`;
    this.say("failed", message);
    this.end(message);
  }

  end(why) {
    this.worker.terminate();
    clearTimeout(this.slow);
    for (const { reject } of this.waiting.values()) reject(new Error(why));
    this.waiting.clear();
  }

  say(state, text = "") {
    this.state = state;
    document.documentElement.dataset.python = state === "working" ? "ready" : state;
    words.textContent = text;
    box.hidden = !text;
    progress.hidden = state !== "loading";
    stop.hidden = state !== "working";
  }

  call(method, ...parts) {
    if (this.state === "failed") return Promise.reject(new Error(words.textContent));
    const id = ++this.count;
    this.worker.postMessage({ id, method, parts });
    const answered = new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
    if (this.waiting.size === 1) this.timeTheNext();
    return answered;
  }

  timeTheNext() {
    clearTimeout(this.slow);
    if (this.state === "working") this.say("ready");
    if (!this.waiting.size) return;
    this.slow = setTimeout(
      () => this.state === "ready" && this.say("working", "Python is working…"),
      1000,
    );
  }

  receive({ progress: share, failure, id, reply, packets }) {
    if (share) progress.value = share;
    if (failure) this.fail(failure);
    if (!reply) return;
    for (const [name, content] of Object.entries(reply.kept)) store.set(DRAWINGS + name, content);
    for (const [name, content] of Object.entries(reply.downloads)) {
      download(name, bytesOf(content));
    }
    reply.sent.forEach(([key, content], k) => {
      this.listeners.get(key)?.(content, packets[k] ? [packets[k]] : []);
    });
    const { resolve, reject } = this.waiting.get(id);
    this.waiting.delete(id);
    if (reply.error) reject(new Error(reply.error));
    else resolve(reply.result);
    this.timeTheNext();
  }

  // What anywidget would give the viewer.
  model(key) {
    const send = (event) =>
      this.call("event", key, event).catch((error) => {
        const needsNoAnswer = event.type === "hello" || event.type === "step";
        this.listeners.get(key)?.({ answers: event.id, error: needsNoAnswer ? "" : error.message });
      });
    return {
      send,
      on: (_, listener) => this.listeners.set(key, listener),
      off: () => this.listeners.delete(key),
      patience: 2 ** 31 - 1,
    };
  }
}
