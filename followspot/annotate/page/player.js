// Which frame is shown: seeking, stepping and playing, with the neighbours fetched ahead.

import { json, picture } from "./api.js";
import { clamp } from "./canvas.js";

const NEIGHBOURS = [1, -1, 2, -2, 3, 4, 5, 6]; // fetched in this order; ahead is positive
const LONGEST_SKIP = 6;

export class Player {
  wanted = 0;
  shown = 0;
  playing = false;
  #direction = 1;
  #stale = false;
  #loading = null;
  #turn = 0; // grows with each load, which ends the fetching ahead of the one before

  // `on` has shrink(), show(picture, {time, rows}), change() and fail(error).
  constructor(video, on) {
    Object.assign(this, { video, on });
  }

  // Resolves when the last wanted frame is shown. Frames that were wanted meanwhile are skipped.
  seek(frame) {
    frame = clamp(frame, 0, this.video.length - 1);
    this.#direction = Math.sign(frame - this.wanted) || this.#direction;
    this.wanted = frame;
    this.#stale = true;
    this.on.change();
    return (this.#loading ??= this.#load().catch(this.on.fail).finally(() => (this.#loading = null)));
  }

  reload() {
    return this.seek(this.wanted);
  }

  // Stays on the frame that the user sees.
  hold() {
    this.playing = false;
    if (this.wanted !== this.shown) this.seek(this.shown);
    this.on.change();
  }

  async play() {
    const first = this.wanted === this.video.length - 1 ? 0 : this.wanted;
    const playing = (this.playing = Symbol());
    const began = performance.now();
    await this.seek(first);
    while (this.playing === playing && this.wanted < this.video.length - 1) {
      const due = first + Math.floor(((performance.now() - began) / 1000) * this.video.rate);
      // Frames are skipped to keep time, but only a few, as a far one takes longer to reach.
      if (due > this.wanted) await this.seek(Math.min(due, this.wanted + LONGEST_SKIP));
      else await new Promise(requestAnimationFrame);
    }
    if (this.playing === playing) this.hold();
  }

  async #load() {
    const turn = ++this.#turn;
    while (this.#stale) {
      this.#stale = false;
      const frame = this.wanted;
      const loaded = await Promise.all([picture(frame, this.on.shrink()), json(`rows/${frame}`)]);
      if (frame !== this.wanted && this.wanted === this.shown) continue; // the user took hold
      this.shown = frame;
      this.on.show(...loaded);
    }
    this.#fetchAround(this.shown, turn).catch(() => {}); // an error shows if the frame is wanted
  }

  async #fetchAround(frame, turn) {
    const offsets = NEIGHBOURS.filter((offset) => offset > 0 || !this.playing);
    for (const near of offsets.map((offset) => frame + offset * this.#direction)) {
      if (turn !== this.#turn) return;
      if (near >= 0 && near < this.video.length) await picture(near, this.on.shrink());
    }
  }
}
