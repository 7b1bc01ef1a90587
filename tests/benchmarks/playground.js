// Times the playground in headless Chromium, from a disk, beside the program: its first verdict, and each lab's marks.
// usage: node tests/benchmarks/playground.js [SCREENSHOT.png]
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { ROOT, projectFile } from '../../playground/bundle/project.js';

const TIMES = 3;
const file = join(ROOT, 'build-playground/locklab.html');
const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath });

async function median(measure) {
  const all = [];
  while (all.length < TIMES) all.push(await measure());
  return all.sort((one, other) => one - other)[Math.floor(TIMES / 2)];
}

/** In a fresh profile, so that no compiled code is kept. */
async function inPage(fragment, use) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(pathToFileURL(file).href + fragment);
  const result = await use(page);
  await page.close();
  return result;
}

/** The page's own clock when the element comes, less that of the click, if there is one. */
const msUntil = (page, selector, button) => page.evaluate(([wanted, clicked]) => new Promise((resolve) => {
  const start = clicked ? performance.now() : 0;
  const look = () => document.querySelector(wanted) && resolve(performance.now() - start);
  new MutationObserver(look).observe(document.body, { subtree: true, childList: true });
  if (clicked) document.querySelector(clicked).click();
  look();
}), [selector, button]);

console.log(`${(statSync(file).size / 1e6).toFixed(2)} MB`);
console.log(`first verdict: ${Math.round(await median(() => inPage('', (page) => msUntil(page, '.choices'))))} ms`);
const labs = await inPage('#course', (page) => page.$$eval('#levels a', (links) => links.map(({ hash }) => hash.replace('#level-', ''))));
console.log('lab, ms in the page, ms of `locklab grade`, ratio; of the solution');
for (const lab of labs) {
  const solution = `course/solutions/${lab}.lua`;
  const inBrowser = await median(() => inPage(`#level-${lab}`, async (page) => {
    await page.click('.cm-content');
    await page.keyboard.press('Control+A');
    await page.keyboard.insertText(projectFile(solution));
    await page.waitForTimeout(1500); // the editor looks for mistakes meanwhile
    return msUntil(page, '#score', '#grade');
  }));
  const native = await median(() => {
    const start = performance.now();
    execFileSync('build/locklab', ['grade', lab, solution], { cwd: ROOT });
    return performance.now() - start;
  });
  console.log(lab, Math.round(inBrowser), Math.round(native), (inBrowser / native).toFixed(1));
}
if (process.argv[2]) {
  await inPage('', async (page) => {
    await page.frameLocator('iframe').locator('#steps tr.violation').dispatchEvent('click');
    await page.waitForSelector('.blamed-line');
    await page.screenshot({ path: process.argv[2] });
  });
}
await browser.close();
