import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { copyOfGame, enter, explain, isFirefox, modstack, openPage, openStudio, screenshot, shows, simulate } from "./harness.js";

test("scrubbing moves the sheet, the legend and the log together", async (t) => {
  const { page } = await openStudio(t, "arpg", "ember_blade_alone");
  await shows(page.locator("#legend"), /ogre\.Health 0 /);
  await shows(page.locator("#lanes"), /ogre · Staggered/);
  await shows(page.locator("#waterfall"), /At first 400 Sword swing −[\d.]+ .* Haemorrhage −80 2 times/);

  await page.getByRole("option", { name: "spawn ogre ogre" }).click();
  await shows(page.locator("#legend"), /ogre\.Health 400 /);
  await shows(page.locator("#sheet"), / Health 400 /);
  await page.locator("#chart .u-over").click();
  await shows(page.locator("#clock"), /time 4 /);
  await shows(page.locator("#sheet"), / Bleed 35 /);

  await page.getByLabel("Plot ogre.Armor").check();
  await shows(page.locator("#legend"), /ogre\.Armor 25/);
  await page.locator("#frame").press("Home");
  await shows(page.locator("#sheet"), /ogre is not in the world/);
});

test("an explanation leads to what it reads and to where a line came from", async (t) => {
  const { page } = await openStudio(t, "arpg", "ember_blade_alone");
  const waterfall = page.locator("#waterfall");
  await explain(page, "bo", "AttackPower");
  await shows(waterfall, /bo\.AttackPower 50 Base 30 Strength \* 2 Strength 15 Ember Blade \+20 .*Value 50/);
  await waterfall.getByRole("button", { name: "Strength" }).click();
  await shows(waterfall, /bo\.Strength 15 Base 15/);
  await waterfall.getByRole("button", { name: "← bo.AttackPower" }).click();
  await waterfall.getByRole("button", { name: "since step 3" }).click();
  await shows(page.locator("#log .command.now"), /equip sword/);
});

test("the manual's walkthrough holds, and a line that counts only during a hit says so", async (t) => {
  const { page } = await openStudio(t, "arpg", "two_swords");
  await page.locator("#seed").fill("4");
  await page.locator("#legend").getByRole("button", { name: "ogre_b.Health 5" }).click();
  await shows(page.locator("#waterfall"), /Sword swing −315 7 times.* Haemorrhage −80 2 times.* Value 5/);
  await explain(page, "ada", "CritChance");
  await shows(
    page.locator("#waterfall"),
    /ada\.CritChance 0\.05 .*Giantsbane – \+0\.25 · counts only during a hit/,
  );
});

test("an inherited line leads to the entity that holds it", async (t) => {
  const { page } = await openStudio(t, "strategy", "");
  await enter(
    page,
    "spawn paris\nmodify global.Production percent=50 origin=Treaty:3\nexplain paris.Production",
  );
  await shows(page.locator("#waterfall"), /\+50% · Treaty:3 on global/);
  await page.locator("#waterfall").getByRole("button", { name: "on global" }).click();
  await shows(page.locator('#entities [aria-pressed="true"]'), /^global$/);
  await page.locator("#scenario").selectOption("golden_age");
  await shows(page.locator("#log"), /^0 spawn france/);
  await explain(page, "paris", "Production");
  await shows(page.locator("#waterfall"), /Farm \+10 \+50% · Building:1/);
  await screenshot(page, "strategy");
});

test("the console adds commands, turns away bad ones and undoes", async (t) => {
  const { page } = await openStudio(t, "arpg", "ember_blade_alone");
  await explain(page, "bo", "AttackPower");
  await enter(page, "apply Emboldend to bo");
  await shows(page.locator("#console-error"), /did you mean `Emboldened`/);
  await enter(page, "set bo.AttackPower 1");
  await shows(page.locator("#console-error"), /refused \(`derived`\)/);
  await enter(page, "apply Emboldened to bo");
  await shows(page.locator(".subject"), /bo\.AttackPower 55/);
  await enter(page, "apply Poison to bo stacks=3");
  await shows(page.locator("#lanes"), /bo · Poison ×3/);
  await page.getByRole("button", { name: "Undo" }).click();
  await shows(page.locator("#log"), /^(?!.*Poison).*apply Emboldened/);
  await page.getByRole("button", { name: "Clear" }).click();
  await shows(page.locator(".subject"), /bo\.AttackPower 50/);
});

test("pointing at an item shows what equipping it does", async (t) => {
  const { page } = await openStudio(t, "arpg", "ember_blade_alone");
  await explain(page, "bo", "AttackPower");
  const sword = page.locator('#items [name="Iron_Sword"]');
  await sword.hover();
  await shows(page.locator("#comparison"), /in place of Ember Blade AttackPower 50 → 40 −10 /);
  await page.locator("#command").fill("a draft");
  await sword.click();
  await shows(page.locator(".subject"), /bo\.AttackPower 40/);
  assert.equal(await page.locator("#command").inputValue(), "a draft");
  await page.getByLabel("Slot").selectOption("Ring");
  await shows(page.locator("#items"), /^(?!.*Sword).*Copper Ring/);
});

test("a curve is plotted with the engine's values", async (t) => {
  const { page } = await openStudio(t, "arpg", "two_swords");
  await page.getByRole("button", { name: "Curves" }).click();
  await page.locator("#curve").selectOption("LevelHealth");
  await shows(page.locator("#curve-plot"), /1 → 0 5 → 80 10 → 200 20 → 500/);
  await page.locator("#curve-plot .u-over").hover();
  await shows(page.locator("#curve-reading"), /curve\(LevelHealth, 10\.5\) = 215/);
  await page.locator("#curve-x").fill("9");
  await shows(page.locator("#curve-reading"), /curve\(LevelHealth, 9\) = 176$/);
  await screenshot(page, "curves");
});

test("a simulation agrees with the command, and sim --html draws it without a server", async (t) => {
  const cwd = copyOfGame(t, "arpg");
  const options = ["sim", "games/arpg", "giantsbane_alone", "--json", "--html", "report.html"];
  const { mean } = JSON.parse(execFileSync(modstack, options, { cwd, encoding: "utf8" }).split("\n")[0]);
  const average = new RegExp(
    `seconds to kill print now ${mean.toLocaleString("en", { maximumFractionDigits: 2 })} on average`,
  );

  const { page } = await openStudio(t, "arpg", "giantsbane_alone");
  await page.getByRole("button", { name: "Simulate" }).click();
  await shows(page.locator("#results"), average);
  await screenshot(page, "simulate");
  await page.getByLabel("Vary").fill("ada.Strength=10..30:5");
  await simulate(page, 100);
  await shows(page.locator(".figures").first(), /^ada\.Strength mean .* 10 .* 15 .* 30 /);
  await screenshot(page, "vary");

  const address = pathToFileURL(join(cwd, "report.html")).href;
  const report = await openPage(t, address);
  await report.goto(address);
  await shows(report.locator("main"), average);
  assert.equal(await report.locator("canvas").count(), 3);
  await screenshot(report, "report");
});

test("a save refreshes the page, and an error leaves the last good state", async (t) => {
  const { page, edit } = await openStudio(t, "arpg", "ember_blade_alone");
  await explain(page, "bo", "AttackPower");
  edit("attributes.toml", '"Strength * 2"', '"Strength * 3"');
  await shows(page.locator(".subject"), /bo\.AttackPower 65/);
  edit("attributes.toml", '"Strength * 3"', '"Strenght * 4"');
  await shows(page.locator("#notices"), /last good state.*Strenght.*attributes\.toml:\d+:\d+/);
  await explain(page, "bo", "Strength");
  await shows(page.locator(".subject"), /bo\.Strength 15/);
  await screenshot(page, "error");
  edit("attributes.toml", "Strenght", "Strength");
  await shows(page.locator("#sheet"), / AttackPower 80 /);
  await shows(page.locator("#notices"), /^$/);
});

test("content's text stays text", async (t) => {
  const { page, edit } = await openStudio(t, "arpg", "ember_blade_alone");
  edit("melee.toml", 'name = "Sword swing"', 'name = "<u>Swing</u>"');
  await shows(page.locator("#waterfall"), /<u>Swing<\/u>/);
  await enter(page, "<u>hello</u>");
  await shows(page.locator("#console-error"), /<u>hello<\/u>/);
  assert.equal(await page.locator("u").count(), 0);
});

test("the keyboard alone scrubs, plots, explains and compares", async (t) => {
  const { page } = await openStudio(t, "arpg", "ember_blade_alone");
  const tabTo = async (/** @type {string} */ selector) => {
    for (let presses = 0; presses < 20 && !(await page.locator(`${selector}:focus`).count()); presses++) {
      await page.keyboard.press("Tab");
    }
    assert.equal(await page.locator(`${selector}:focus`).count(), 1);
  };
  const arrowTo = async (/** @type {string} */ selector) => {
    for (let presses = 0; presses < 99 && !(await page.locator(`${selector}:focus`).count()); presses++) {
      await page.keyboard.press("ArrowDown");
    }
  };
  await tabTo("#sheet button");
  await arrowTo('#sheet [name="Armor"]');
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Space");
  await shows(page.locator("#legend"), /ogre\.Armor 25/);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await shows(page.locator('#sheet [aria-current="true"]:focus'), /Armor 25/);
  await tabTo("#frame");
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  await shows(page.locator("#clock"), /step 2 of/);
  await tabTo("#log");
  await page.keyboard.press("End");
  await shows(page.locator("#legend"), /ogre\.Health 0 /);
  await tabTo("#items button");
  await arrowTo('#items [name="Iron_Sword"]');
  await shows(page.locator("#comparison"), /On ogre AttackPower 75 → 90/);
});

test("light and dark follow the system, and the switch overrides it", async (t) => {
  const { page } = await openStudio(t, "arpg", "two_swords");
  const isDark = () =>
    page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)) < 128);
  await explain(page, "ogre_b", "Health");
  await page.getByRole("option", { name: "Haemorrhage applied to ogre_b" }).last().click();
  await page.locator('#entities [name="bo"]').click();
  await page.locator('#items [name="Giantsbane"]').hover();
  await shows(page.locator("#comparison"), /On bo, in place of Ember Blade/);
  assert.equal(await isDark(), false);
  await screenshot(page, "light");
  // Firefox cannot be told that the system has changed.
  if (isFirefox) await page.getByRole("button", { name: "Light / dark" }).click();
  else await page.emulateMedia({ colorScheme: "dark" });
  assert.equal(await isDark(), true);
  await screenshot(page, "dark");
  await page.getByRole("button", { name: "Light / dark" }).click();
  await page.reload();
  await page.locator(".attribute").first().waitFor();
  assert.equal(await isDark(), false);
});
