// Commands typed here are added to the end of the scenario, and change no file. A running game does them at once.

import { ask } from "./api.js";
import { byId } from "./dom.js";
import { keepNotes, notesOf } from "./notebook.js";
import { consoleProblem, inTurn, playAgain, show } from "./play.js";
import { keyOf, liveliest, state, subjectOf, whenChanged } from "./state.js";

const REMEMBERED = 100;

const form = byId("console", HTMLFormElement);
const box = byId("command", HTMLTextAreaElement);
const problem = byId("console-error", HTMLElement);
const [undo, clear] = [byId("undo", HTMLButtonElement), byId("clear", HTMLButtonElement)];
const [mending, mended] = [byId("mending", HTMLFormElement), byId("mended", HTMLTextAreaElement)];

let waiting = 0;
/** How many commands back the arrow keys have gone, and what the box held before. */
let recall = { back: 0, draft: "" };

/** Carries out commands once those before them are done. @param {string} commands */
export async function enter(commands) {
  const { scenario } = state.take;
  keepNotes(scenario, { typed: [...notesOf(scenario).typed, commands].slice(-REMEMBERED) });
  showWaiting(+1);
  await inTurn(async () => {
    const refusal = await (state.project?.game ? tellGame(commands) : add(commands));
    problem.textContent = refusal;
    problem.hidden = !refusal;
    if (refusal && !box.value) box.value = commands;
  });
  showWaiting(-1);
}

/** @param {number} change */
function showWaiting(change) {
  waiting += change;
  form.ariaBusy = String(waiting > 0);
  byId("console-status", HTMLElement).textContent = waiting > 0 ? `${waiting} waiting…` : "";
}

/** Gives the reason, if they are refused. @param {string} command */
async function tellGame(command) {
  const answer = await ask("command", { command });
  await playAgain();
  return answer instanceof Error ? answer.message : null;
}

/** Gives the reason, if they are refused. @param {string} commands */
async function add(commands) {
  if (state.broken) return "An earlier command can no longer be played. Mend it or remove it first.";
  const entered = [...notesOf(state.take.scenario).entered, commands];
  const take = { ...state.take, console: entered.join("\n") };
  const timeline = await ask("timeline", take);
  if (timeline instanceof Error) return timeline.message;
  if (timeline.failure) return consoleProblem(timeline) ?? "The scenario fails before it gets to the console.";
  if (timeline.ends_early) return `This would not be played: the page stops at step ${timeline.times.length}.`;
  keepNotes(take.scenario, { entered });
  const newest = timeline.log.at(-1);
  show(take, timeline, {
    frame: Infinity,
    plotted: state.plotted.length ? state.plotted : liveliest(timeline).map(keyOf),
    subject: newest?.kind === "explain" ? subjectOf(newest) : state.subject,
  });
  return null;
}

/** @param {(entered: string[]) => string[]} change */
function edit(change) {
  inTurn(() => {
    keepNotes(state.take.scenario, { entered: change(notesOf(state.take.scenario).entered) });
    problem.hidden = true;
    return playAgain({ frame: Infinity });
  });
}

/** @param {string[]} replacement */
function replaceBroken(...replacement) {
  const place = state.broken?.place;
  if (place !== undefined) edit((entered) => entered.toSpliced(place, 1, ...replacement));
}

/** In a box of several lines, the arrows first move between those. @param {KeyboardEvent} event @param {number} step */
function recallCommand(event, step) {
  const { typed } = notesOf(state.take.scenario);
  const passed = step > 0 ? box.value.slice(0, box.selectionStart) : box.value.slice(box.selectionEnd);
  const back = recall.back + step;
  if (passed.includes("\n") || back < 0 || back > typed.length) return;
  event.preventDefault();
  recall = { back, draft: recall.back === 0 ? box.value : recall.draft };
  box.value = back === 0 ? recall.draft : typed[typed.length - back];
}

form.onsubmit = (event) => {
  event.preventDefault();
  const typed = box.value.trim();
  [box.value, recall.back] = ["", 0];
  if (typed) enter(typed);
};
box.onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    form.requestSubmit();
  } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
    recallCommand(event, event.key === "ArrowUp" ? 1 : -1);
  }
};
mending.onsubmit = (event) => {
  event.preventDefault();
  replaceBroken(mended.value);
};
byId("remove", HTMLButtonElement).onclick = () => replaceBroken();
undo.onclick = () => edit((entered) => entered.slice(0, -1));
clear.onclick = () => edit(() => []);
whenChanged(["project"], () => (form.hidden = state.project?.game?.allows_commands === false));
whenChanged(["take"], () => {
  const { entered } = notesOf(state.take.scenario);
  undo.disabled = clear.disabled = entered.length === 0;
  mending.hidden = !state.broken;
  byId("broken", HTMLElement).textContent = state.broken?.why ?? "";
  mended.value = entered[state.broken?.place ?? -1] ?? "";
});
