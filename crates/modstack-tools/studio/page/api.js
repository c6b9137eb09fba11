// What the server can be asked, and what it answers.

/**
 * @typedef {{ name: string, display: string }} Named
 * @typedef {{ scenarios: string[], printing: string[], items: (Named & { slot: string | null })[], curves: Named[],
 *   displays: [name: string, display: string][], warnings: string[] }} Content
 * @typedef {{ version: number, path: string, errors: string | null, content: Content | null,
 *   game: { allows_commands: boolean } | null }} Project
 *
 * @typedef {{ scenario: string | null | undefined, seed: string | null, console: string, also: string[] }} Take
 * @typedef {Take & { frame: number, entity: string }} Moment
 *
 * @typedef {{ frame: number, time: number, kind: string, text: string, subject: [string, string] | null,
 *   hit: number | null }} Entry
 * @typedef {{ entity: string, attribute: string, changes: [frame: number, value: number | null][] }} Series
 * @typedef {{ entity: string, effect: string, from: number, to: number | null, stacks: number,
 *   inhibited: boolean, held: boolean }} Span
 * @typedef {{ entities: string[], times: number[], log: Entry[], series: Series[], spans: Span[], cuts: string[],
 *   ends_early: boolean, mismatches: { frame: number, text: string }[],
 *   failure: { text: string, in_console: boolean } | null }} Timeline
 *
 * @typedef {{ name: string, tooltip: string, for_players: string }} Described
 * @typedef {Described & { stacks: number, remaining: number | null, clock: string | null, absorb: number | null,
 *   variables: [string, number][], inhibited: boolean }} Effect
 * @typedef {Described & { charges: number, max_charges: number, cooldown: number, clock: string | null,
 *   casting: number | null }} Ability
 * @typedef {Described & { level: number, affixes: string[], socketed: string[] }} Worn
 * @typedef {{ kind: string | null, attributes: { name: string, value: number }[], effects: Effect[], abilities: Ability[],
 *   worn: Worn[], title: Described | null, tags: [string, number][], parents: [string, string][] }} Sheet
 * @typedef {{ tooltip: string, refusal: string | null, replaces: string | null, commands: string,
 *   changes: { attribute: string, before: number, after: number }[] }} Comparison
 *
 * @typedef {{ entity: string, attribute: string, value: number }} Read
 * @typedef {{ label: string, op: string, magnitude: number, holder: string, origin: string | null,
 *   status: string, change: number }} Line
 * @typedef {Read & { base: number, lines: Line[], formula?: string, parts?: TraceLine[] }} Explanation
 * @typedef {{ since: number | null, stacks: number, reads: Read[] }} Trail
 * @typedef {{ label: string, source: string | null, count: number, total: number, since: number }} Writes
 * @typedef {{ explanation: Explanation, is_meta: boolean, trails: Trail[], writes: Writes[] }} Explained
 *
 * @typedef {{ depth: number, kind: string, text: string, outcome: string, before: number | null,
 *   entity: string | null, attribute: string | null, explanation: Explanation | null }} TraceLine
 * @typedef {{ effect: string, stacks: number, target: string, source: string | null, time: number,
 *   lines: TraceLine[], is_cut: boolean }} Hit
 *
 * @typedef {{
 *   version: [null, number],
 *   project: [null, Project],
 *   curve: [string, { points: [number, number][], samples: [number, number][] }],
 *   curve_at: [[name: string, x: string], string],
 *   timeline: [Take, Timeline],
 *   entities: [Take & { search: string }, string[]],
 *   moment: [Moment, Sheet | null],
 *   compare: [Moment & { item: string }, Comparison],
 *   best: [Take & { entity: string, maximise: string, keep: string | null, owned: boolean }, import("./best.js").Best],
 *   explain: [Moment & { attribute: string }, Explained],
 *   hit: [Take & { frame: number, hit: number }, Hit[]],
 *   command: [{ command: string }, null],
 *   simulate: [Take & { runs: number, vary: string | null, vary2: string | null }, import("./results.js").Results | null],
 *   progress: [null, { done: number, total: number }],
 *   stop: [null, null],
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
      "The studio is not answering. Start it again, and this page will carry on.",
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
