// The page's state, the commands that change it, and their keys.

import { json } from "./api.js";
import { $, clock, showDoubts, showProblem, showTargets, titleOf } from "./panels.js";
import { Player } from "./player.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";

const POLL = 60; // milliseconds between looks at the server, while it works
const RETRY = 1000;

const video = await json("video");
let state = await json("state");
let selected = state.targets[0]?.id ?? null; // null: the next box starts a target
let rows = [];
let requests = Promise.resolve(); // edits and polls take turns, so that no answer is out of date
let pollTimer;
let finishing = false;

const targetOf = (id) => state.targets.find((target) => target.id === id);
const ownRow = () => rows.find((row) => row.target === selected);
const ownMarks = () => (selected === null ? [] : [...targetOf(selected).boxes, ...targetOf(selected).ends]);
const scoreOf = (row) => (Math.floor(100 * row.score) / 100).toFixed(2); // 1 is for the user's boxes
const busy = () => state.progress !== null || state.saving;

function fail(error) {
  player.playing = false;
  showProblem(error.message, 8);
}

const player = new Player(video, {
  shrink: () => stage.shrink,
  show(picture, frame) {
    stage.picture = picture;
    rows = frame.rows;
    $("#time").textContent = clock(frame.time);
    $("#stage").dataset.frame = player.shown;
    render();
  },
  change: showPlace,
  fail,
});

const stage = new Stage($("#stage"), video.size, {
  grab: () => player.hold(),
  select,
  zoom: () => player.reload(),
  async box(target, box) {
    const held = stage.held;
    await edit("box", { target, box });
    if (stage.held === held) stage.cancel();
  },
});

const timeline = new Timeline($("#lanes"), video, { seek, select });

function seek(frame) {
  player.playing = false;
  if (frame !== undefined && !stage.dragging) player.seek(frame);
}

function select(target) {
  selected = target;
  render();
}

function request(path, body) {
  clearTimeout(pollTimer);
  const send = async () => {
    const before = state;
    state = await json(path, body);
    const added = state.targets.find(({ id }) => !before.targets.some((target) => target.id === id));
    if (added) selected = added.id;
    else if (selected !== null && !targetOf(selected)) selected = state.targets.at(-1)?.id ?? null;
    if (body || state.problem || before.problem) showProblem(state.problem);
    await player.reload();
  };
  return (requests = requests.then(send).then(keepWatching, (error) => (fail(error), keepWatching(RETRY))));
}

function keepWatching(delay = POLL) {
  render();
  clearTimeout(pollTimer);
  if (busy()) pollTimer = setTimeout(request, delay, "state");
  else if (finishing) finish();
}

function edit(action, details = {}) {
  return request("edit", { action, frame: player.shown, target: selected, ...details });
}

async function finish() {
  finishing = false;
  await json("finish", {}).catch(() => {}); // the server may be gone before it has answered
  window.onfocus = document.onkeydown = null;
  const saved = state.targets.length ? `Saved to ${video.out}` : "Nothing was marked";
  $("#farewell h2").textContent = video.picking ? "Tracking has started" : state.problem || saved;
  $("#farewell").oncancel = (event) => event.preventDefault();
  $("#farewell").showModal();
}

// A stretch before a target's first box went wrong at its end, as it was tracked backwards.
const entryOf = (doubt) => (doubt.last < targetOf(doubt.target).boxes[0] ? doubt.last : doubt.first);

function visit(doubt) {
  select(doubt.target);
  seek(entryOf(doubt));
}

function visitNext(way) {
  const order = (frame, target) => way * (frame - player.wanted || target - (selected ?? -1));
  const doubts = state.doubts.toSorted((a, b) => way * (entryOf(a) - entryOf(b) || a.target - b.target));
  visit(doubts.find((doubt) => order(entryOf(doubt), doubt.target) > 0) ?? doubts[0]);
}

function nextMark(way) {
  const marks = ownMarks().filter((frame) => way * (frame - player.wanted) > 0);
  seek(marks.sort((a, b) => way * (a - b))[0]);
}

function nextTarget(way) {
  const index = state.targets.indexOf(targetOf(selected));
  select(state.targets.at((index + way) % state.targets.length).id);
  $("#targets .selected").scrollIntoView({ block: "nearest" });
}

const hasTarget = () => selected !== null;
const hasTargets = () => state.targets.length > 0;
const hasDoubts = () => state.doubts.length > 0;

// Each command's keys, what it does, and when it can.
const commands = {
  back: [["ArrowLeft", ","], () => seek(player.wanted - 1)],
  forward: [["ArrowRight", "."], () => seek(player.wanted + 1)],
  farBack: [["Shift+ArrowLeft"], () => seek(player.wanted - 10)],
  farForward: [["Shift+ArrowRight"], () => seek(player.wanted + 10)],
  first: [["Home"], () => seek(0)],
  last: [["End"], () => seek(video.length - 1)],
  play: [[" "], () => (player.playing ? player.hold() : player.play())],
  nextDoubt: [["j"], () => visitNext(1), hasDoubts],
  previousDoubt: [["k"], () => visitNext(-1), hasDoubts],
  nextMark: [["]"], () => nextMark(1)],
  previousMark: [["["], () => nextMark(-1)],
  nextTarget: [["ArrowDown"], () => nextTarget(1), hasTargets],
  previousTarget: [["ArrowUp"], () => nextTarget(-1), hasTargets],
  newTarget: [["n"], () => select(null)],
  name: [["r", "F2"], () => $("#targets .selected input").select(), hasTarget],
  confirm: [
    video.picking ? [] : ["Enter"],
    () => edit("box", { box: ownRow().box }),
    () => ownRow()?.pending === false && !ownMarks().includes(player.shown),
  ],
  end: [["e"], () => edit("end"), () => hasTarget() && !targetOf(selected).ends.includes(player.shown)],
  unmark: [["Delete", "Backspace"], () => edit("unmark"), () => ownMarks().includes(player.shown)],
  remove: [["Shift+Delete", "Shift+Backspace"], () => edit("delete"), hasTarget],
  undo: [["Ctrl+z"], () => edit("undo"), () => state.canUndo],
  redo: [["Ctrl+Shift+z", "Ctrl+y"], () => edit("redo"), () => state.canRedo],
  fit: [["0"], () => stage.fit()],
  cancel: [["Escape"], () => (stage.dragging ? stage.cancel() : select(selected ?? state.targets.at(-1)?.id ?? null))],
  help: [["?"], () => $("#help").showModal()],
  finish: [
    video.picking ? ["Enter"] : [],
    () => ((finishing = !finishing), request("state")),
    () => !video.picking || hasTargets() || stage.held !== null,
  ],
};

const can = ([, , condition]) => condition?.() ?? true;

function keyName({ key, ctrlKey, metaKey, shiftKey, altKey }) {
  if (altKey) return key.length === 1 ? key : ""; // on some keyboards, [ needs it
  const name = key.length === 1 ? key.toLowerCase() : key;
  if (ctrlKey || metaKey) return `Ctrl+${shiftKey ? "Shift+" : ""}${name}`;
  return shiftKey && key.length > 1 ? `Shift+${name}` : name;
}

document.onkeydown = (event) => {
  const pressesButton = event.target.matches("button") && [" ", "Enter"].includes(event.key);
  if (pressesButton || event.target.matches("input, select") || $("dialog[open]")) return;
  const command = Object.values(commands).find(([keys]) => keys.includes(keyName(event)));
  if (!command) return;
  event.preventDefault();
  if (can(command)) command[1]();
};

document.onclick = (event) => {
  const button = event.target.closest("button");
  if (event.detail) button?.blur(); // after a click with the mouse, Space still plays
  commands[button?.dataset.do]?.[1]();
};

function showPlace() {
  if ($("#frame") !== document.activeElement) $("#frame").value = player.wanted;
  $("#play").classList.toggle("pause", Boolean(player.playing));
  Object.assign(timeline, { targets: state.targets, selected, frame: player.wanted }).draw();
}

function verdict(row) {
  if (!row) return targetOf(selected).ends.includes(player.shown) ? "ends here" : "not here";
  if (row.given) return "your box";
  return row.lost ? row.why : scoreOf(row) + (row.why && `, ${row.why}`);
}

function hint() {
  if (!hasTargets()) return `Drag a box around the object${video.picking ? "" : ", in any frame"}.`;
  if (!hasTarget()) return "Drag a box around the new target.";
  if (video.picking) return "Press Enter to track, or N to add another target.";
  const row = ownRow();
  const title = titleOf(targetOf(selected));
  if (row?.lost && !row.pending) return `Drag a box around ${title}, or press E if it is gone.`;
  return `Drag to correct ${title} in this frame. For another object, press N first.`;
}

function status() {
  if (state.progress !== null) return `Tracking ${Math.floor(100 * state.progress)}%`;
  if (state.problem) return "Stopped";
  return state.saving ? "Saving" : hasTargets() ? `Saved to ${video.out}` : "";
}

function render() {
  stage.rows = rows.filter((row) => targetOf(row.target)).map((row) => {
    const target = targetOf(row.target);
    const note = row.given ? "◆" : row.lost ? "lost" : scoreOf(row);
    return { ...row, colour: target.colour, label: `${titleOf(target)}  ${note}` };
  });
  Object.assign(stage, { selected, selectedColour: targetOf(selected)?.colour ?? "#ffffff" }).draw();
  showPlace();
  showTargets(state.targets, selected, {
    select,
    name: (target, name) => edit("name", { target, name }),
    remove: (target) => edit("delete", { target }),
  });
  showDoubts(state, player.shown, selected, visit);
  for (const button of document.querySelectorAll("[data-do]")) button.disabled = !can(commands[button.dataset.do]);
  $("#new-target").classList.toggle("armed", !hasTarget());
  $("#current").textContent = hasTarget() ? `${titleOf(targetOf(selected))}: ${verdict(ownRow())}` : "No target is selected.";
  $("#no-doubts").textContent = hasTargets() && !hasDoubts() && state.progress === null ? "No stretch is doubtful." : "";
  Object.assign($("#hint"), { textContent: hint(), className: hasTarget() ? "" : "first" });
  Object.assign($("#progress"), { hidden: state.progress === null, value: state.progress ?? 0 });
  $("#status").textContent = status();
  $("#finish").textContent = video.picking ? "Track" : finishing ? "Finishing…" : "Done";
  if ($("#tracker") !== document.activeElement) $("#tracker").value = state.tracker;
}

document.title = `${video.name} · followspot`;
document.body.classList.toggle("picking", video.picking);
$("#title").textContent = video.picking ? `Choose what to track in ${video.name}` : video.name;
$("#last").textContent = `of ${video.length - 1}`;
$("#tracker").append(...video.trackers.map((name) => new Option(name)));
$("#tracker").onchange = ({ target }) => (edit("tracker", { name: target.value }), target.blur());
$("#frame").onfocus = ({ target }) => target.select();
$("#frame").onchange = ({ target }) => {
  const frame = Number.parseInt(target.value);
  target.blur();
  seek(Number.isNaN(frame) ? player.wanted : frame);
};
window.onfocus = () => request("state"); // another tab may have made changes
player.seek(state.targets[0]?.boxes[0] ?? 0);
keepWatching();
