// Why a hit did what it did: in a scenario, in a replay and in a running game.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { arena, copyOfGame, enter, explain, modstack, openPage, openStudio, screenshot, serve, shows } from "./harness.js";

/** @import { Page } from "playwright-core" */

const CRITICAL = /if chance\(source\.CritChance\) true source\.CritChance 0\.3 chance\(0\.3\) drew 0\.[012]\d* true/;

/** @param {Page} page */
async function clickCriticalHit(page) {
  await page.getByRole("option", { name: "cue Cue.Crit on" }).first().click();
  await shows(page.locator("#waterfall"), CRITICAL);
}

test("a click on a hit finds its critical roll, and the modifier that only this hit had", async (t) => {
  const { page } = await openStudio(t, "arpg", "giantsbane_alone");
  await clickCriticalHit(page);
  await shows(page.locator(".subject"), /^Sword swing on ogre from ada/);
  await page.locator("#waterfall summary", { hasText: "source.CritChance" }).click();
  await shows(page.locator("#waterfall [open]"), /Base 0\.05 Giantsbane \+0\.25 .*Value 0\.3/);
  await screenshot(page, "hit");
  await page.reload();
  await shows(page.locator("#waterfall"), CRITICAL);
  await page.locator("#waterfall").getByRole("button", { name: "ogre.Health", exact: true }).click();
  await shows(page.locator(".subject"), /^ogre\.Health /);
});

test("a replay is stepped through", async (t) => {
  const cwd = copyOfGame(t, "arpg");
  execFileSync(modstack, ["run", "games/arpg", "giantsbane_alone", "--record", "bug.replay"], { cwd });
  const { home } = await serve(t, modstack, ["studio", "games/arpg", "--port", "0", "--open", "bug.replay"], cwd);
  const page = await openPage(t, home);
  await page.goto(home);
  await shows(page.locator("#legend"), /ogre_2\.Health 0 /);
  await page.getByRole("option", { name: "spawn ogre_2" }).click();
  await shows(page.locator("#sheet"), / Health 400 /);
  await clickCriticalHit(page);
  await shows(page.locator(".subject"), /^Sword swing on ogre_2 from warrior_1/);
});

test("the Bevy arena is watched while it runs", async (t) => {
  assert.ok(arena, "set ARENA to the path of the Bevy example, built with the feature `studio`");
  const { home } = await serve(t, arena, ["0"]);
  const page = await openPage(t, home);
  await page.goto(home);
  await page.getByLabel("Find an entity").fill("ogr");
  await shows(page.locator("#entities"), /^Ogre_2$/);
  await explain(page, "Ogre_2", "Health");
  await page.getByLabel("Plot Ogre_2.Health", { exact: true }).click();
  await shows(page.locator("#legend"), /Ogre_2\.Health \d/);
  const health = (await page.locator("#legend b").innerText()).replace(".", "\\.");
  await shows(page.locator("#legend b"), new RegExp(`^(?!${health}$)\\d`));

  await page.getByRole("option", { name: "Sword swing on Ogre_2 from Knight_3" }).first().click();
  await shows(page.locator("#waterfall"), /if chance\(source\.CritChance\) (true|false)/);
  await enter(page, "set Ogre_2.Strength 77");
  await shows(page.locator("#sheet"), / Strength 77 /);
  await screenshot(page, "live");

  // The console's line is no hit, so the arrows pass over it.
  const command = page.getByRole("option", { name: "set Ogre_2.Strength 77" });
  await command.locator("xpath=following-sibling::*[1]").click();
  await page.keyboard.press("ArrowUp");
  await command.locator('xpath=preceding-sibling::*[@aria-selected="true"]').waitFor({ state: "attached" });
});
