// What the server can be asked, and what it answers.

/**
 * @typedef {{ name: string, display: string }} Named
 * @typedef {{ scenarios: string[], items: Named[], curves: Named[], warnings: string[] }} Content
 * @typedef {{ version: number, path: string, errors: string | null, content: Content | null }} Project
 *
 * @typedef {{ scenario: string | null, seed: number | null, console: string }} Take
 * @typedef {Take & { frame: number, entity: string }} Moment
 *
 * @typedef {{ frame: number, time: number, kind: string, text: string, subject: [string, string] | null }} Entry
 * @typedef {{ entity: string, attribute: string, changes: [frame: number, value: number | null][] }} Series
 * @typedef {{ entity: string, effect: string, from: number, to: number | null, stacks: number,
 *   inhibited: boolean, held: boolean }} Span
 * @typedef {{ entities: string[], times: number[], log: Entry[], series: Series[], spans: Span[], cuts: string[],
 *   failure: { text: string, in_console: boolean } | null }} Timeline
 *
 * @typedef {{ name: string, stacks: number, remaining: number | null, inhibited: boolean, tooltip: string }} Effect
 * @typedef {{ name: string, charges: number, max_charges: number, cooldown: number, casting: number | null,
 *   tooltip: string }} Ability
 * @typedef {{ kind: string | null, attributes: { name: string, value: number }[], effects: Effect[], abilities: Ability[],
 *   worn: { name: string, tooltip: string }[], tags: [string, number][], parents: [string, string][] }} Sheet
 * @typedef {{ tooltip: string, refusal: string | null, replaces: string | null,
 *   changes: { attribute: string, before: number, after: number }[] }} Comparison
 *
 * @typedef {{ entity: string, attribute: string, value: number }} Read
 * @typedef {{ label: string, op: string, magnitude: number, holder: string, origin: string | null,
 *   status: string, change: number }} Line
 * @typedef {{ since: number | null, stacks: number, reads: Read[] }} Trail
 * @typedef {{ label: string | null, source: string | null, count: number, total: number, since: number }} Writes
 * @typedef {{ explanation: Read & { base: number, lines: Line[] }, is_meta: boolean, reads: Read[],
 *   trails: Trail[], writes: Writes[] }} Explained
 *
 * @typedef {{
 *   version: [null, number],
 *   project: [null, Project],
 *   curve: [string, { points: [number, number][], samples: [number, number][] }],
 *   timeline: [Take, Timeline],
 *   moment: [Moment, Sheet | null],
 *   compare: [Moment & { item: string }, Comparison],
 *   explain: [Moment & { attribute: string }, Explained],
 *   simulate: [Take & { runs: number, vary: string | null }, import("./results.js").Results],
 * }} Questions
 */

/**
 * @template {keyof Questions} Question
 * @param {Question} question
 * @param {Questions[Question][0]} body
 * @returns {Promise<Questions[Question][1] | Error>}
 */
export async function ask(question, body) {
  try {
    const response = await fetch(`/api/${question}`, { method: "POST", body: JSON.stringify(body) });
    return response.ok ? await response.json() : new Error(await response.text());
  } catch {
    return new Error(
      "The studio is not answering. Start `modstack studio` again, and this page will carry on.",
    );
  }
}

/**
 * Calls made while `task` is running become one more run after it, so scrubbing never builds a backlog and an
 * old answer never lands on top of a new one.
 * @param {() => Promise<void>} task
 */
export function oneAtATime(task) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await task();
      }
    } finally {
      running = false;
    }
  };
}
