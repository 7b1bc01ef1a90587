// Playwright drives only its own build of Firefox, and Puppeteer the system's.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import puppeteer from 'puppeteer-core';
import { ROOT } from '../../playground/bundle/project.js';

test('in Firefox it draws a counterexample, and marks a lab', async (context) => {
  const executablePath = execFileSync('sh', ['-c', 'command -v firefox-esr || command -v firefox'], { encoding: 'utf8' }).trim();
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath, timeout: 120_000, defaultViewport: { width: 1280, height: 720 } });
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  const textOf = async (selector) => (await page.waitForSelector(selector)).evaluate((element) => element.innerText);

  await page.goto(pathToFileURL(join(ROOT, 'build-playground/locklab.html')).href);
  // Only the counterexample's own script can have told the editor of that line.
  assert.match(await textOf('.blamed-line'), /'SET'/);
  await page.click('[href="#course"]');
  await page.locator('#levels .next').click();
  await page.locator('#grade').click();
  assert.equal(await textOf('#score'), '20 / 100');
  assert.deepEqual(complaints, []);
});
