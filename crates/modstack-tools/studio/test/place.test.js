// The page keeps the designer's place and work, whatever happens around it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { enter, explain, openStudio, shows, simulate } from "./harness.js";

test("the address holds the view, and Back undoes each jump", async (t) => {
  const { page, home } = await openStudio(t, "arpg", "giantsbane_alone");
  await page.locator("#seed").fill("1.5");
  await shows(page.locator("#notices"), /the seed `1\.5` is not a whole number/);
  await page.locator("#seed").fill("10000000000000000003");
  await shows(page.locator("#notices"), /^$/);
  await explain(page, "ada", "AttackPower");
  await page.locator("#waterfall").getByRole("button", { name: "since step 3" }).click();
  await page.waitForFunction(() => location.search.includes("step=3"));
  const before = await page.locator(".subject").innerText();

  await page.reload();
  await shows(page.locator("#clock"), /step 3 of/);
  await shows(page.locator(".subject"), /^ada\.AttackPower \d/);
  assert.equal(await page.locator(".subject").innerText(), before);
  assert.equal(await page.locator("#seed").inputValue(), "10000000000000000003");
  await page.evaluate(() => history.back());
  await shows(page.locator("#clock"), /step (\d+) of \1$/);
  await page.evaluate(() => history.back());
  await shows(page.locator(".subject"), /^ogre\.Health/);

  await page.goto(`${home}?scenario=nonsense`);
  await shows(page.locator("#notices"), /no scenario called nonsense/);
});

test("the link back names the place that it leads to, and Alt+← is left to the browser", async (t) => {
  const { page } = await openStudio(t, "arpg", "giantsbane_alone");
  await explain(page, "ada", "AttackPower");
  await explain(page, "ada", "Strength");
  await page.locator('#entities [name="ogre"]').click();
  await shows(page.locator('#waterfall [name="back"]'), /^← ada\.Strength$/);
  const isLeft = await page.evaluate(() => {
    const press = { key: "ArrowLeft", altKey: true, bubbles: true, cancelable: true };
    return document.querySelector('#entities [name="ogre"]')?.dispatchEvent(new KeyboardEvent("keydown", press));
  });
  assert.equal(isLeft, true);
  assert.equal(await page.evaluate(`import("./dom.js").then((dom) => dom.decimal(0.3 - 0.1 - 0.2))`), "0");
});

test("the console's commands are queued, kept, and can be mended", async (t) => {
  const { page, edit } = await openStudio(t, "arpg", "ember_blade_alone");
  const log = page.locator("#log");
  await page.locator("#command").focus();
  await page.keyboard.type("spawn imp goblin\nwait 3\nprint imp.Health + bo.Level\n");
  await shows(log, /spawn imp goblin .*wait 3 .*imp\.Health \+ bo\.Level = /);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  assert.equal(await page.locator("#command").inputValue(), "wait 3");

  await page.getByLabel("Filter the log").fill("sword swing");
  await shows(log, /^1 SwordSwing applied/);
  await page.locator("#scenario").selectOption("giantsbane_alone");
  await shows(log, /^0 spawn ada(?!.*spawn imp)/);
  await page.locator("#scenario").selectOption("ember_blade_alone");
  await shows(log, /spawn imp/);
  edit("scenarios/swords.toml", "ember_blade_alone =", "ember =");
  await page.waitForFunction(() => location.search.includes("scenario=ember&"));
  await page.reload();
  await shows(log, /spawn imp/);

  edit("scenarios/swords.toml", "ember = '''\n", "ember = '''\nexpect now == 1\n");
  await shows(page.locator("#notices"), /Not as expected: .*expect now == 1/);
  await shows(log, /this is false .*spawn imp/);
  await enter(page, "apply Haemorrhage to imp");
  await shows(log, /apply Haemorrhage to imp/);
  edit("melee.toml", "[effects.Haemorrhage]", "[effects.Gush]");
  edit("melee.toml", 'apply = "Haemorrhage"', 'apply = "Gush"');
  await shows(page.locator("#broken"), /unknown effect `Haemorrhage`/);
  await page.locator("#mended").fill("apply Gush to imp");
  await page.getByRole("button", { name: "Mend" }).click();
  await shows(log, /apply Gush to imp/);
  await enter(page, "repeat 5000\nwait 0\nend");
  await shows(page.locator("#console-error"), /the page stops at step 5000/);
});

test("a stopped server leaves no stale sheet, and a new one is followed", async (t) => {
  const { page, edit, stop, restart } = await openStudio(t, "arpg", "ember_blade_alone");
  await stop();
  await page.locator('#entities [name="bo"]').click();
  await shows(page.locator("#sheet"), /^The studio is not answering/);
  edit("attributes.toml", '"Strength * 2"', '"Strength * 3"');
  await restart();
  await shows(page.locator("#sheet"), / AttackPower 65 /);
});

test("a simulation shows its progress, gives way to the next, and can be stopped", async (t) => {
  const { page } = await openStudio(t, "arpg", "two_swords");
  const status = page.locator("#simulation-status");
  await page.getByRole("button", { name: "Simulate" }).click();
  await simulate(page, 100000);
  await shows(status, /^\d+ of 100000 runs/);
  await page.getByRole("button", { name: "Stop" }).click();
  await shows(status, /^Stopped/);
  await simulate(page, 99999);
  await shows(status, /^\d+ of 99999 runs/);
  await simulate(page, 100);
  await shows(page.locator("#results"), /Giantsbane is faster .* 45\.0% of 100 times/);
  await page.locator("#scenario").selectOption("");
  await shows(page.locator("#results"), /this scenario has none/);
});

test("an item that is put on is the copy that was shown", async (t) => {
  const { page } = await openStudio(t, "arpg", "giantsbane_alone");
  await explain(page, "ogre", "AttackPower");
  await enter(page, "set ogre.Level 5\nunequip sword");
  await shows(page.locator("#log"), /unequip sword/);
  await explain(page, "ada", "AttackPower");
  await page.getByRole("option", { name: "spawn ada" }).click();
  await page.locator('#items [name="Giantsbane"]').hover();
  await shows(page.locator("#comparison"), /^On ada AttackPower 30 → \d/);
  const shown = (await page.locator("#comparison").innerText()).match(/30 → (\d+)/)?.[1];
  await page.locator('#items [name="Giantsbane"]').click();
  await shows(page.locator("#log"), /equip tried/);
  await shows(page.locator(".subject"), new RegExp(`^ada\\.AttackPower ${shown}$`));
});

test("a sum leads to its children, and a formula shows its parts", async (t) => {
  const { page } = await openStudio(t, "strategy", "golden_age");
  await explain(page, "france", "Income");
  await shows(page.locator("#waterfall"), /sum\(owner, Tax\) [\d.]+ .*paris\.Tax/);
  await page.locator("#waterfall").getByRole("button", { name: "paris.Tax" }).click();
  await shows(page.locator("#waterfall"), /paris\.Tax .*curve\(\w+, [\d.]+\) [\d.]+/);
});

test("the sheet shows variables, clocks and tooltips", async (t) => {
  const { page, edit } = await openStudio(t, "arpg", "ember_blade_alone");
  const debt = '[effects.Debt]\nduration = 5\nclock = "Cue.Hit"\nvars = { Owed = 7 }\n\n[effects.Guarding]';
  edit("melee.toml", "[effects.Guarding]", debt);
  const project = () => page.evaluate(async () => (await fetch("/api/project", { method: "POST" })).text());
  for (let tries = 0; tries < 600 && !(await project()).includes("Debt"); tries++) await pause(50);
  await enter(page, "apply Debt to bo");
  await page.locator('#entities [name="bo"]').click();
  await shows(page.locator("#sheet"), /Debt 5 × Cue\.Hit left, Owed 7/);
  await page.locator("#sheet").getByRole("button", { name: "Ember Blade" }).press("Enter");
  await shows(page.locator("#sheet"), /\+20 .* As a player sees it: Ember Blade .*\+20 /);
});
