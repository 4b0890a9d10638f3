// The frame with its boxes: zooming, and drawing, moving and resizing a box.

import { FONT, clamp, freshContext, pointOf, theme, trace } from "./canvas.js";

const GRIP = 6; // screen pixels from an edge within which it is grabbed
const LEAST_DRAG = 3;
const PADDING = 10;
const MOST_MAGNIFIED = 24; // screen pixels a pixel

export class Stage {
  picture = null;
  rows = []; // each has its target's `colour` and `label`
  selected = null;
  selectedColour = "white";
  held = null; // a dragged box, until the server has it
  #zoom = 1;
  #centre;
  #drag = null;
  #pointer = null;

  // `on` has grab(), select(target), box(target, box) and zoom().
  constructor(canvas, size, on) {
    Object.assign(this, { canvas, size, on });
    this.#centre = size.map((side) => side / 2);
    canvas.onpointerdown = (event) => this.#press(event);
    canvas.onpointermove = (event) => this.#move(event);
    canvas.onpointerup = () => this.#release();
    canvas.onpointercancel = () => this.cancel();
    canvas.onpointerleave = () => ((this.#pointer = null), this.draw());
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    new ResizeObserver(() => (this.draw(), on.zoom())).observe(canvas);
  }

  get dragging() {
    return this.#drag !== null;
  }

  get #room() {
    return [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  get #scale() {
    const fits = this.#room.map((room, axis) => Math.max(room - 2 * PADDING, 1) / this.size[axis]);
    return this.#zoom * Math.min(...fits);
  }

  // By what power of two a picture may be smaller than the frame, and look the same.
  get shrink() {
    return 2 ** clamp(Math.floor(-Math.log2(this.#scale * devicePixelRatio)), 0, 4);
  }

  #toScreen(point) {
    return point.map((value, axis) => (value - this.#centre[axis]) * this.#scale + this.#room[axis] / 2);
  }

  #toFrame(point) {
    return point.map((value, axis) => (value - this.#room[axis] / 2) / this.#scale + this.#centre[axis]);
  }

  #edges([x, y, w, h]) {
    return [...this.#toScreen([x, y]), ...this.#toScreen([x + w, y + h])];
  }

  fit() {
    this.#zoom = 1;
    this.#look(this.#centre);
  }

  cancel() {
    this.#drag = this.held = null;
    this.draw();
  }

  #look(centre) {
    this.#centre = centre.map((value, axis) => {
      const half = Math.min((this.#room[axis] / 2 - PADDING) / this.#scale, this.size[axis] / 2);
      return clamp(value, half, this.size[axis] - half);
    });
    this.draw();
    this.on.zoom();
  }

  #wheel(event) {
    event.preventDefault();
    const point = pointOf(event, this.canvas);
    const before = this.#toFrame(point);
    const factor = Math.exp(-event.deltaY * (event.deltaMode ? 0.06 : 0.002));
    this.#zoom = Math.max(this.#zoom * Math.min(factor, Math.max(MOST_MAGNIFIED / this.#scale, 1)), 1);
    const after = this.#toFrame(point);
    this.#look(this.#centre.map((value, axis) => value + before[axis] - after[axis]));
  }

  // The row under the pointer, and which of its left, top, right and bottom a drag moves.
  #grab(event) {
    if (event.shiftKey) return null;
    const [x, y] = pointOf(event, this.canvas);
    const rows = this.rows.filter((row) => !row.pending);
    for (const row of rows.sort((a, b) => (b.target === this.selected) - (a.target === this.selected))) {
      const [left, top, right, bottom] = this.#edges(row.box);
      if (x < left - GRIP || x > right + GRIP || y < top - GRIP || y > bottom + GRIP) continue;
      const inset = Math.min(GRIP, (right - left) / 4, (bottom - top) / 4);
      const moves = [x < left + inset, y < top + inset, x > right - inset, y > bottom - inset];
      // A drag over a lost box, or another target's, draws: the object may well be there.
      const own = row.target === this.selected && !row.lost;
      return { row, moves: own && (moves.includes(true) ? moves : moves.map(() => true)) };
    }
    return null;
  }

  #press(event) {
    if (!this.picture) return;
    this.canvas.setPointerCapture(event.pointerId);
    document.activeElement?.blur();
    const from = pointOf(event, this.canvas);
    if (event.button || event.altKey) {
      this.#drag = { from, centre: this.#centre };
    } else {
      this.on.grab();
      this.#drag = { from, origin: this.#toFrame(from), ...this.#grab(event) };
    }
  }

  #move(event) {
    const point = (this.#pointer = pointOf(event, this.canvas));
    const drag = this.#drag;
    if (!drag) {
      this.canvas.style.cursor = cursorFor(this.#grab(event)?.moves);
    } else if (drag.centre) {
      this.#look(drag.centre.map((value, axis) => value - (point[axis] - drag.from[axis]) / this.#scale));
    } else if (drag.box || Math.hypot(point[0] - drag.from[0], point[1] - drag.from[1]) >= LEAST_DRAG) {
      this.held = drag.box = this.#dragged(drag, point);
    }
    this.draw();
  }

  #dragged({ origin, row, moves }, point) {
    const inside = (place) => place.map((value, axis) => clamp(value, 0, this.size[axis]));
    const to = inside(this.#toFrame(point));
    let edges = [...inside(origin), ...to];
    if (moves) {
      const [x, y, w, h] = row.box;
      edges = [x, y, x + w, y + h].map((edge, n) => edge + moves[n] * (to[n % 2] - origin[n % 2]));
    }
    const [a, b, c, d] = edges;
    return [Math.min(a, c), Math.min(b, d), Math.abs(c - a), Math.abs(d - b)];
  }

  #release() {
    const { box, row } = this.#drag ?? {};
    this.#drag = null;
    if (box && Math.min(box[2], box[3]) >= Math.max(1, LEAST_DRAG / this.#scale)) {
      this.on.box(this.selected, box.map((value) => Math.round(10 * value) / 10));
    } else {
      this.cancel();
      if (row && !box) this.on.select(row.target);
    }
  }

  draw() {
    const context = freshContext(this.canvas);
    if (!this.picture) return;
    const [left, top, right, bottom] = this.#edges([0, 0, ...this.size]);
    context.imageSmoothingEnabled = this.#scale < 6;
    context.drawImage(this.picture, left, top, right - left, bottom - top);
    if (this.#pointer && this.canvas.style.cursor === "crosshair") this.#drawGuides(context, left, top, right, bottom);
    const own = this.rows.find((row) => row.target === this.selected);
    for (const row of this.rows) if (row !== own) this.#drawRow(context, row, false);
    if (this.held) this.#drawRow(context, { box: this.held, colour: this.selectedColour }, true);
    else if (own) this.#drawRow(context, own, true);
  }

  #drawGuides(context, left, top, right, bottom) {
    const [x, y] = this.#pointer;
    if (x < left || x > right || y < top || y > bottom) return;
    context.fillStyle = "#fff5";
    context.fillRect(x, top, 1, bottom - top);
    context.fillRect(left, y, right - left, 1);
  }

  #drawRow(context, row, selected) {
    if (row.pending) return;
    const [left, top, right, bottom] = this.#edges(row.box);
    const colour = row.lost ? theme("lost") : row.colour;
    context.save();
    if (selected && row.path && !row.lost) {
      trace(context, row.path.map((point) => this.#toScreen(point)));
      Object.assign(context, { strokeStyle: `${colour}90`, lineWidth: 1.5 }).stroke();
    }
    const outline = [left, top, right - left, bottom - top];
    Object.assign(context, { strokeStyle: "#0007", lineWidth: 4 }).strokeRect(...outline);
    context.setLineDash(row.why ? [6, 4] : []);
    Object.assign(context, { strokeStyle: colour, lineWidth: 2, fillStyle: colour }).strokeRect(...outline);
    if (row.label) {
      context.font = `600 12px ${FONT}`;
      const width = context.measureText(row.label).width + 10;
      const x = clamp(left - 1, 0, this.#room[0] - width);
      const y = top < 24 ? bottom + 5 : top - 23;
      context.fillRect(x, y, width, 18);
      Object.assign(context, { fillStyle: "#000" }).fillText(row.label, x + 5, y + 13);
    }
    if (selected && !row.lost) {
      context.fillStyle = "#fff";
      for (const x of [left, right]) for (const y of [top, bottom]) context.fillRect(x - 3, y - 3, 6, 6);
    }
    context.restore();
  }
}

function cursorFor(moves) {
  if (!moves) return "crosshair";
  if (!moves.includes(false)) return "move";
  const [left, top, right, bottom] = moves;
  return `${top ? "n" : bottom ? "s" : ""}${left ? "w" : right ? "e" : ""}-resize`;
}
