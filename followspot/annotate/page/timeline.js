// A lane for each target, with its score along the video and the user's marks. A drag scrubs.

import { FONT, clamp, freshContext, pointOf, theme, trace } from "./canvas.js";

const [PENDING, NO_ROW] = [101, 102]; // in place of a score from 0 to 100
const INSET = 8;
const SNAP = 5; // pixels from a mark within which a click lands on it

export class Timeline {
  targets = [];
  selected = null;
  frame = 0;
  #lane = parseFloat(theme("lane"));
  #ruler = parseFloat(theme("ruler"));

  // `on` has seek(frame) and select(target).
  constructor(canvas, video, on) {
    Object.assign(this, { canvas, video });
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      document.activeElement?.blur();
      const [x, y] = pointOf(event, canvas);
      const target = this.targets[Math.floor((y - this.#ruler) / this.#lane)];
      if (target) on.select(target.id);
      const away = (frame) => Math.abs(this.#middle(frame) - x);
      const marks = target ? [...target.boxes, ...target.ends].sort((a, b) => away(a) - away(b)) : [];
      on.seek(marks.length && away(marks[0]) <= SNAP ? marks[0] : this.#frameAt(x));
    };
    canvas.onpointermove = (event) => {
      if (canvas.hasPointerCapture(event.pointerId)) on.seek(this.#frameAt(pointOf(event, canvas)[0]));
    };
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  get #width() {
    return this.canvas.clientWidth - 2 * INSET;
  }

  #middle(frame) {
    return INSET + ((frame + 0.5) / this.video.length) * this.#width;
  }

  #frameAt(x) {
    return Math.floor(((x - INSET) / this.#width) * this.video.length);
  }

  draw() {
    const height = this.#ruler + this.#lane * Math.max(this.targets.length, 1);
    this.canvas.style.height = `${height}px`;
    if (this.#width <= 0) return;
    const context = freshContext(this.canvas);
    this.#drawRuler(context);
    for (const [index, target] of (this.targets.length ? this.targets : [null]).entries()) {
      const top = this.#ruler + index * this.#lane + 2;
      context.fillStyle = theme(target && target.id === this.selected ? "raised" : "well");
      context.fillRect(INSET, top, this.#width, this.#lane - 4);
      if (target) this.#drawScores(context, target.scores, top, this.#lane - 4);
      if (target) this.#drawMarks(context, target, top + this.#lane / 2 - 2);
    }
    const x = this.#middle(this.frame);
    context.fillStyle = theme("text");
    context.fillRect(x - 0.75, this.#ruler - 6, 1.5, height);
    trace(context, [[x - 5, this.#ruler - 9], [x + 5, this.#ruler - 9], [x, this.#ruler - 2]]);
    context.fill();
  }

  #drawRuler(context) {
    const least = Math.max((70 * this.video.length) / this.#width, 1);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].map((factor) => factor * power).find((each) => each >= least);
    Object.assign(context, { font: `10px ${FONT}`, fillStyle: theme("muted"), textAlign: "center" });
    for (let frame = 0; frame < this.video.length; frame += step) {
      context.fillText(frame, this.#middle(frame), 11);
      context.fillRect(this.#middle(frame) - 0.5, this.#ruler - 7, 1, 5);
    }
  }

  #drawScores(context, scores, top, height) {
    const edge = (bin) => Math.round(INSET + (bin / scores.length) * this.#width);
    const bar = (bin, share) =>
      context.fillRect(edge(bin), top + height * (1 - share), Math.max(edge(bin + 1) - edge(bin), 1), height * share);
    const layers = [
      ["muted", (score) => score === PENDING],
      ["sure", (score) => score <= 100 && score >= 100 * this.video.sure],
      ["unsure", (score) => score >= 50 && score < 100 * this.video.sure],
      ["lost", (score) => score < 50], // last, so that it shows where bins share a pixel
    ];
    for (const [colour, holds] of layers) {
      context.fillStyle = theme(colour);
      scores.forEach((score, bin) => {
        if (score === NO_ROW || !holds(score)) return;
        context.globalAlpha = 0.25;
        bar(bin, 1);
        context.globalAlpha = 1;
        if (score !== PENDING) bar(bin, Math.max(score / 100, 0.12));
      });
    }
  }

  #drawMarks(context, target, y) {
    Object.assign(context, { fillStyle: target.colour, strokeStyle: theme("well"), lineWidth: 3 });
    for (const x of target.boxes.map((frame) => this.#middle(frame))) {
      trace(context, [[x, y - 6], [x + 6, y], [x, y + 6], [x - 6, y]]);
      context.closePath();
      context.stroke();
      context.fill();
    }
    for (const x of target.ends.map((frame) => this.#middle(frame))) {
      trace(context, [[x - 4, y - 4], [x + 4, y + 4], [x, y], [x + 4, y - 4], [x - 4, y + 4]]);
      Object.assign(context, { strokeStyle: theme("well"), lineWidth: 5, lineCap: "round" }).stroke();
      Object.assign(context, { strokeStyle: target.colour, lineWidth: 2 }).stroke();
    }
  }
}
