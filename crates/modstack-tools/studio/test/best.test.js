// The search for the best loadout.

import { test } from "node:test";
import { openStudio, screenshot, shows } from "./harness.js";

test("the best of an entity's own items is found, and found again after a save", async (t) => {
  const { page, edit } = await openStudio(t, "arpg", "giantsbane_alone");
  await page.locator('#entities [name="ada"]').click();
  await page.getByRole("button", { name: "Best", exact: true }).click();
  await page.getByLabel("Only its own").check();
  await page.getByLabel("Maximise").fill("AtackPower");
  await page.keyboard.press("Enter");
  await shows(page.locator("#loadouts"), /did you mean `AttackPower`/);

  await page.getByLabel("Maximise").press("Control+a");
  await page.keyboard.type("AttackPower\n");
  await shows(page.locator("#loadouts"), /^Tried all 2 loadouts\..* Weapon Giantsbane \(\d+\) \+\d+ .*with nothing on$/);
  await screenshot(page, "best");

  const start = "giantsbane_alone = '''\nspawn ada warrior Level=5\n";
  edit("scenarios/swords.toml", start, `${start}give Ember_Blade to ada as spare\n`);
  await shows(page.locator("#loadouts"), /^Tried all 3 loadouts\..* Ember Blade \+20 /);
});
