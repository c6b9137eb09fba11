// Commands typed here are added to the end of the scenario. They change no file.

import { ask } from "./api.js";
import { byId } from "./dom.js";
import { keyOf, liveliest, state, update, whenChanged } from "./state.js";

const form = byId("console", HTMLFormElement);
const box = byId("command", HTMLTextAreaElement);
const problem = byId("console-error", HTMLElement);
const [undo, clear] = [byId("undo", HTMLButtonElement), byId("clear", HTMLButtonElement)];

/** What was entered each time. @type {string[]} */
let entered = [];

/** @param {string} commands */
export function offer(commands) {
  box.value = commands;
  box.focus();
}

/** Plays with `commands`, and keeps them unless the new ones fail. @param {string[]} commands */
async function adopt(commands) {
  const { scenario } = state.take;
  const take = { ...state.take, console: commands.join("\n") };
  const isAdding = commands.length > entered.length;
  const timeline = await ask("timeline", take);
  if (scenario !== state.take.scenario) return false;
  if (timeline instanceof Error) return refuse(timeline.message);
  if (isAdding && timeline.failure) {
    return refuse(
      timeline.failure.in_console
        ? timeline.failure.text
        : "The scenario fails before it gets to the console.",
    );
  }
  entered = commands;
  const newest = timeline.log.at(-1);
  const subject = isAdding && newest?.kind === "explain" && newest.subject;
  update({
    take,
    timeline,
    frame: Math.max(timeline.times.length - 1, 0),
    entity: timeline.entities.includes(state.entity) ? state.entity : timeline.entities[0],
    plotted: state.plotted.length ? state.plotted : liveliest(timeline).map(keyOf),
    trail: subject ? [{ entity: subject[0], attribute: subject[1] }] : state.trail,
  });
  return true;
}

/** @param {string} message */
function refuse(message) {
  problem.textContent = message;
  problem.hidden = false;
  return false;
}

form.onsubmit = async (event) => {
  event.preventDefault();
  const typed = box.value;
  if (typed.trim() && (await adopt([...entered, typed.trim()])) && box.value === typed) box.value = "";
};
box.onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    form.requestSubmit();
  } else if (event.key === "ArrowUp" && !box.value) {
    box.value = entered.at(-1) ?? "";
  }
};
undo.onclick = () => adopt(entered.slice(0, -1));
clear.onclick = () => adopt([]);
whenChanged(["take"], () => {
  if (!state.take.console) entered = [];
  undo.disabled = clear.disabled = entered.length === 0;
  problem.hidden = true;
});
