// What the two canvases share.

export const FONT = "system-ui, sans-serif";

export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

const style = getComputedStyle(document.documentElement);
export const theme = (name) => style.getPropertyValue(`--${name}`);

// A cleared context that draws in CSS pixels, and is sharp on any screen.
export function freshContext(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

export function pointOf(event, canvas) {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

export function trace(context, points) {
  context.beginPath();
  for (const point of points) context.lineTo(...point);
}
