// The line to Python: events go out one at a time, and packets come back. See to_browser.py.

const PATIENCE = 4000; // ms, after which the learner is told that Python has not answered
const ARRAYS = { i2: Int16Array, f8: Float64Array };

export class Link {
  constructor(model, onMessage, onLate) {
    Object.assign(this, { model, onMessage, onLate });
    this.blobs = new Map();
    this.serial = 0;
    this.waiting = []; // events; the first has been sent
  }

  open() {
    const opening = this.model.get("opening");
    if (opening?.byteLength) this.onMessage(this.unpack(opening));
    if (!this.model.send) return; // a saved page, which holds all that it will ever show
    this.listener = (content, buffers) => this.receive(content, buffers?.[0]);
    this.model.on("msg:custom", this.listener);
    this.ask({ type: "hello" });
  }

  close() {
    clearTimeout(this.timer);
    if (this.listener) this.model.off("msg:custom", this.listener);
  }

  isAsking(type) {
    return this.waiting.some((event) => event.type === type);
  }

  // While one event is out, the later ones of a drag replace each other.
  ask(event) {
    if (!this.listener) return;
    const last = this.waiting.length > 1 && this.waiting.at(-1);
    const same = last && last.type === event.type && last.name === event.name;
    if (same && (last.held || event.type === "step")) this.waiting.pop();
    this.waiting.push({ ...event, id: Math.random() });
    if (this.waiting.length === 1) this.sendFirst();
  }

  sendFirst() {
    clearTimeout(this.timer);
    const event = this.waiting[0];
    if (!event) return;
    this.timer = setTimeout(() => {
      // The answer may be lost for good, as over a broken connection. Do not wait on it for ever.
      this.onLate(this.waiting.shift());
      this.sendFirst();
    }, this.model.patience ?? PATIENCE); // a host that shows its own progress sets its own
    try {
      this.model.send(event.type === "hello" ? { ...event, serial: this.serial } : event);
    } catch {
      this.onLate(event); // the kernel is gone
    }
  }

  receive(content, packet) {
    const message = packet ? this.unpack(packet) : content;
    if (!message) {
      if (!this.isAsking("hello")) this.ask({ type: "hello" });
      return;
    }
    if (this.waiting.length && message.answers === this.waiting[0].id) {
      this.waiting.shift();
      this.sendFirst();
    }
    this.onMessage(message);
  }

  // The message in a packet, or null if it builds on a packet that this view has missed.
  unpack({ buffer, byteOffset }) {
    const length = new DataView(buffer, byteOffset).getUint32(0, true);
    let at = byteOffset + 4;
    const take = (size) => {
      at += size;
      return buffer.slice(at - size, at);
    };
    const text = (bytes) => new TextDecoder().decode(bytes);
    const header = JSON.parse(text(take(length)));
    if (header.follows === null) this.blobs.clear();
    else if (header.follows !== this.serial) return null;
    this.serial = header.serial;
    for (const key of header.dropped) this.blobs.delete(key);
    // Python lists a blob after those that it refers to.
    const resolve = (_, value) => (value?.$ ? this.blobs.get(value.$) : value);
    for (const [key, kind, size] of header.new) {
      const bytes = take(size);
      this.blobs.set(
        key,
        kind === "js" ? JSON.parse(text(bytes), resolve) : new ARRAYS[kind](bytes),
      );
    }
    return this.blobs.get(header.message);
  }
}
