// A studio over a copy of an example game, and a browser to look at it with.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { chromium, firefox } from "playwright-core";

/** @import { Locator, Page } from "playwright-core" */

const { MODSTACK, ARENA, BROWSER, SCREENSHOTS } = process.env;
assert.ok(MODSTACK && BROWSER, "set MODSTACK and BROWSER to those programs' paths, or run .ci/studio");
export const [modstack, arena] = [MODSTACK, ARENA];

// Playwright's own Firefox is a patched one. That channel drives any, through WebDriver BiDi.
// Releases of Playwright from 1.65 need a command that Firefox ESR 153 lacks.
export const isFirefox = /firefox/i.test(BROWSER);
const browser = await (isFirefox
  ? firefox.launch({ executablePath: BROWSER, channel: "moz-firefox" })
  : chromium.launch({ executablePath: BROWSER }));
after(() => browser.close());

/** A page whose script errors, and requests for anything outside `home`, fail the test. @param {import("node:test").TestContext} test @param {string} home */
export async function openPage(test, home) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on(
    "console",
    (message) => message.text().includes("Content Security Policy") && faults.push(message.text()),
  );
  page.on(
    "request",
    (request) => request.url().startsWith(home) || faults.push(`asked for ${request.url()}`),
  );
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  return page;
}

/** A temporary folder that holds `games/GAME`. @param {import("node:test").TestContext} test @param {string} game */
export function copyOfGame(test, game) {
  const folder = mkdtempSync(join(tmpdir(), "modstack-studio-"));
  cpSync(join(import.meta.dirname, "../../../../games", game), join(folder, "games", game), {
    recursive: true,
  });
  test.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Starts a program that says where its studio is. @param {import("node:test").TestContext} test @param {string} program @param {string[]} options @param {string} [cwd] */
export async function serve(test, program, options, cwd) {
  const server = spawn(program, options, { cwd, stdio: ["ignore", "pipe", "inherit"] });
  test.after(() => server.kill());
  const [line] = await once(createInterface(server.stdout), "line");
  const stop = async () => server.kill() && once(server, "exit");
  return { home: String(line.match(/http:\S+/)), stop };
}

/** @param {import("node:test").TestContext} test @param {string} game @param {string} scenario */
export async function openStudio(test, game, scenario) {
  const cwd = copyOfGame(test, game);
  const { home, stop } = await serve(test, modstack, ["studio", `games/${game}`, "--port", "0"], cwd);
  const page = await openPage(test, home);
  await page.goto(`${home}?scenario=${scenario}`);
  await page.locator(".attribute").first().waitFor();
  const restart = () => serve(test, modstack, ["studio", `games/${game}`, "--port", new URL(home).port], cwd);

  /** Changes a content file, as an editor's save does. @param {string} name @param {string} from @param {string} to */
  const edit = (name, from, to) => {
    const path = join(cwd, "games", game, name);
    const text = readFileSync(path, "utf8");
    assert.ok(text.includes(from), `${name} does not hold ${from}`);
    writeFileSync(path, text.replace(from, to));
  };
  return { page, edit, home, stop, restart };
}

/** @param {Page} page @param {string} command */
export async function enter(page, command) {
  await page.getByLabel("Console", { exact: true }).fill(command);
  await page.keyboard.press("Enter");
}

/** @param {Page} page @param {string} entity @param {string} attribute */
export async function explain(page, entity, attribute) {
  await page.locator(`#entities [name="${entity}"]`).click();
  await page.getByLabel(`Plot ${entity}.${attribute}`, { exact: true }).waitFor();
  await page.locator(`#sheet button[name="${attribute}"]`).click();
}

/** Types over the number of runs, which `fill` in Firefox would add to. @param {Page} page @param {number} runs */
export async function simulate(page, runs) {
  await page.getByLabel("Runs").press("Control+a");
  await page.keyboard.type(`${runs}\n`);
}

/** Waits for the text of `locator`, with its spacing evened out, to match. @param {Locator} locator @param {RegExp} pattern */
export async function shows(locator, pattern) {
  const text = async () => (await locator.innerText()).replace(/\s+/g, " ").trim();
  for (let tries = 0; tries < 600 && !pattern.test(await text()); tries++) await pause(50);
  assert.match(await text(), pattern);
}

/** @param {Page} page @param {string} name */
export async function screenshot(page, name) {
  if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), caret: "initial" });
}
