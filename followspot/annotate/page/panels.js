// The text around the canvases. The user's names only ever become text nodes and values.

export const $ = (selector) => document.querySelector(selector);

const MOST_DOUBTS = 200;

export const titleOf = (target) => target.name || `Target ${target.id}`;

export function clock(seconds) {
  const hundredths = Math.round(100 * seconds);
  return `${Math.floor(hundredths / 6000)}:${((hundredths % 6000) / 100).toFixed(2).padStart(5, "0")}`;
}

// Rows are kept between calls, so that a name which is being typed stays.
export function showTargets(targets, selected, on) {
  const list = $("#targets");
  const items = new Map([...list.children].map((item) => [Number(item.dataset.id), item]));
  targets.forEach((target, index) => {
    const item = items.get(target.id) ?? targetItem(target, on);
    items.delete(target.id);
    if (!item.isConnected) list.insertBefore(item, list.children[index] ?? null);
    item.classList.toggle("selected", target.id === selected);
    const input = item.querySelector("input");
    input.defaultValue = target.name;
    if (input !== document.activeElement) input.value = target.name;
  });
  for (const item of items.values()) item.remove();
}

function targetItem({ id, colour }, on) {
  const item = $("#target-row").content.firstElementChild.cloneNode(true);
  const [chip, input, remove] = item.children;
  item.dataset.id = chip.textContent = id;
  item.style.setProperty("--colour", colour);
  chip.onclick = input.onfocus = () => on.select(id);
  remove.onclick = () => on.remove(id);
  input.onchange = () => on.name(id, input.value);
  input.onkeydown = ({ key, isComposing }) => {
    if (key === "Escape") input.value = input.defaultValue;
    if (!isComposing && (key === "Enter" || key === "Escape")) input.blur();
  };
  return item;
}

let listed = "";

export function showDoubts({ doubts, targets }, frame, selected, visit) {
  const list = $("#doubts");
  const content = JSON.stringify([doubts, targets.map(titleOf)]);
  if (content !== listed) {
    listed = content;
    const targetOf = (doubt) => targets.find(({ id }) => id === doubt.target);
    list.replaceChildren(...doubts.slice(0, MOST_DOUBTS).map((each) => doubtItem(each, targetOf(each), visit)));
    $("#doubt-count").textContent = doubts.length ? `(${doubts.length})` : "";
  }
  [...list.children].forEach((item, index) => {
    const { target, first, last } = doubts[index];
    const here = target === selected && first <= frame && frame <= last;
    if (here && !item.classList.contains("here")) item.scrollIntoView({ block: "nearest" });
    item.classList.toggle("here", here);
  });
}

function doubtItem(doubt, target, visit) {
  const [item, button, detail] = ["li", "button", "small"].map((tag) => document.createElement(tag));
  detail.textContent = button.title = `${titleOf(target)}: ${doubt.why}`;
  button.append(doubt.first === doubt.last ? `Frame ${doubt.first}` : `Frames ${doubt.first}–${doubt.last}`, detail);
  button.onclick = () => visit(doubt);
  item.style.setProperty("--colour", target.colour);
  item.append(button);
  return item;
}

let problemTimer;

export function showProblem(text, seconds) {
  clearTimeout(problemTimer);
  Object.assign($("#problem"), { textContent: text.charAt(0).toUpperCase() + text.slice(1), hidden: !text });
  if (seconds) problemTimer = setTimeout(showProblem, 1000 * seconds, "");
}
