// A stepper's buttons. They move among the scenes at hand, and tell Python afterwards.

import { clamp, html, iconButton, setAttributes, setText } from "./dom.js";

const SPEEDS = [0.5, 1, 2, 5, 20, 60, 600]; // steps a second

export class Transport {
  constructor(viewer) {
    this.viewer = viewer;
    this.step = 0; // the step that is wanted, which is shown as soon as its scene is at hand
    const go = (to) => () => {
      this.pause();
      this.go(to());
    };
    const nextStop = () => this.message.stops.find((stop) => stop > this.step) ?? this.message.last;
    this.play = html("button", "ot-play", { type: "button", onclick: () => this.toggle() }, "Play");
    this.play.setAttribute("aria-label", "Play");
    this.buttons = {
      Home: iconButton(
        "First step",
        "M3.5 3v10M13 3v10L6 8z",
        go(() => 0),
      ),
      ArrowLeft: iconButton(
        "Previous step",
        "M11.5 3v10L4 8z",
        go(() => this.step - 1),
      ),
      " ": this.play,
      ArrowRight: iconButton(
        "Next step",
        "M4.5 3v10L12 8z",
        go(() => this.step + 1),
      ),
      ShiftArrowRight: iconButton("Next point", "M2 4v8l5.5-4zM8.5 4v8L14 8z", go(nextStop)),
      End: iconButton(
        "Last step",
        "M12.5 3v10M3 3v10l7-5z",
        go(() => this.message.last),
      ),
    };
    this.slider = setAttributes(html("input", "", { type: "range" }), { "aria-label": "Step" });
    this.slider.oninput = () => {
      this.pause();
      this.go(Number(this.slider.value), true);
    };
    this.slider.onchange = () => this.go(Number(this.slider.value));
    this.count = html("span", "ot-value");
    const speeds = SPEEDS.map((speed) => new Option(`${speed}/s`, speed));
    this.speed = setAttributes(html("select", "", { title: "Steps a second" }, ...speeds), {
      "aria-label": "Speed",
    });
    const buttons = html("div", "ot-group", {}, ...Object.values(this.buttons));
    this.element = html(
      "div",
      "ot-transport",
      { hidden: true },
      buttons,
      this.slider,
      this.count,
      this.speed,
    );
  }

  take(message) {
    const { last } = message;
    if (last && !this.slider.max) this.speed.value = last < 150 ? 1 : last < 3000 ? 20 : 60;
    this.message = message;
    this.element.hidden = last === undefined;
    if (last === undefined) this.pause();
    else this.slider.max = last;
    // An answer to an earlier step must not pull back a learner who has gone on.
    if (last === undefined || !this.viewer.link.isAsking("step")) this.step = message.step;
    this.update();
  }

  get scene() {
    return this.message.scenes[this.step];
  }

  go(step, held = false, stride = 1) {
    this.step = clamp(step, 0, this.message.last);
    this.update();
    this.viewer.ask({ type: "step", step: this.step, stride, held });
  }

  update() {
    const { last } = this.message;
    this.slider.value = this.step;
    this.count.style.minWidth = `${2 * String(last).length + 2}ch`;
    setText(this.count, `${this.step} / ${last}`);
    if (this.scene) this.viewer.show(this.scene);
  }

  toggle() {
    if (this.playing) return this.pause();
    if (this.step === this.message.last) this.go(0);
    setText(setAttributes(this.play, { "aria-pressed": true }), "Pause");
    let due = performance.now();
    const tick = (now) => {
      const stride = Math.ceil(this.speed.value / 60);
      const interval = (1000 * stride) / this.speed.value;
      if (now >= due - 4 && this.scene) {
        due = Math.max(due + interval, now);
        this.go(this.step + stride, false, stride);
      }
      if (this.step === this.message.last) this.pause();
      else this.playing = requestAnimationFrame(tick);
    };
    this.playing = requestAnimationFrame(tick);
  }

  pause() {
    cancelAnimationFrame(this.playing);
    this.playing = null;
    setText(setAttributes(this.play, { "aria-pressed": false }), "Play");
  }
}
