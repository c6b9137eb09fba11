// Two numbers varied at once, in the studio and in the page that `sim --html` writes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { copyOfGame, modstack, openPage, openStudio, screenshot, shows, simulate } from "./harness.js";

/** @import { Page } from "playwright-core" */

const DOWN = "ogre.Vitality=21..27:3";
const ACROSS = "effects.Haemorrhage.modifiers[0].add[0]=0.05..0.2:0.05";

/** Holds the first heat map to the command's `means`, row by row. @param {Page} page @param {number[]} means */
async function showsMeans(page, means) {
  const map = page.locator(".heat").first();
  await map.waitFor();
  assert.deepEqual(await map.locator("th[scope=row]").allInnerTexts(), ["21", "24", "27"]);
  assert.deepEqual(await map.locator("th[scope=col]").allInnerTexts(), ["0.05", "0.1", "0.15", "0.2"]);
  assert.deepEqual((await map.locator("td").allInnerTexts()).map(Number), means);
  assert.match(String(await map.locator("td").first().getAttribute("title")), /=21 and .*=0\.05: [\d.]+ to [\d.]+, with 95%/);

  const colours = await map.locator("td").evaluateAll((cells) => cells.map((it) => getComputedStyle(it).backgroundColor));
  const firstAlike = (/** @type {unknown[]} */ list) => list.map((entry) => list.indexOf(entry));
  assert.ok(new Set(means).size > 3);
  assert.deepEqual(firstAlike(colours), firstAlike(means));
}

test("a heat map has the command's means, with a colour for each", async (t) => {
  const cwd = copyOfGame(t, "arpg");
  const options = ["--runs", "20", "--vary", DOWN, "--vary", ACROSS, "--json", "--html", "report.html"];
  const lines = execFileSync(modstack, ["sim", "games/arpg", "ember_blade_alone", ...options], { cwd, encoding: "utf8" });
  const means = lines.split("\n", 12).map((line) => JSON.parse(line).mean);

  const { page } = await openStudio(t, "arpg", "ember_blade_alone");
  await page.getByRole("button", { name: "Simulate" }).click();
  await shows(page.locator("#results"), /The mean is [\d.]+ to [\d.]+, with 95% confidence/);
  await page.getByLabel("Vary").fill(DOWN);
  await page.getByLabel("Against", { exact: true }).fill(ACROSS);
  await simulate(page, 20);
  await showsMeans(page, means);
  await screenshot(page, "heat-map");

  const address = pathToFileURL(join(cwd, "report.html")).href;
  const report = await openPage(t, address);
  await report.goto(address);
  await showsMeans(report, means);
});

test("a wrong key path gets the nearest right one", async (t) => {
  const { page } = await openStudio(t, "arpg", "ember_blade_alone");
  await page.getByRole("button", { name: "Simulate" }).click();
  await page.getByLabel("Against", { exact: true }).fill("effects.Burn.duration=2..6");
  await simulate(page, 20);
  await shows(page.locator("#results"), /did you mean `effects\.Burning\.duration`\?/);
});
