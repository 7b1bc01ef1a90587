// Makes pages with the built program, and opens them in the system's Chromium.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, afterEach } from 'node:test';
import { fileURLToPath, pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';

const program = fileURLToPath(new URL('../../build/locklab', import.meta.url));
const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();

export const folder = mkdtempSync(join(tmpdir(), 'locklab-pages-'));
export const PROJECTOR = { width: 1280, height: 720 };
export const PHONE = { width: 375, height: 667 };

const browser = await chromium.launch({ executablePath });
/** @type {string[]} */
const complaints = [];

afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  assert.deepEqual(complaints.splice(0), []);
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Runs locklab in `folder`.
 * @param {number} exitCode
 * @param {string[]} words
 */
export function locklab(exitCode, ...words) {
  const run = spawnSync(program, words, { cwd: folder, encoding: 'utf8' });
  assert.equal(run.status, exitCode, run.error?.message ?? run.stderr);
  return run.stdout;
}

/**
 * A console error, a dialog or a request for anything but a page in `folder` fails the test.
 * @param {string} file may end in a query or a fragment
 * @param {import('playwright-core').BrowserContextOptions} [profile] of a fresh browser
 */
export async function open(file, viewport = PROJECTOR, profile = {}) {
  const site = `${pathToFileURL(folder).href}/`;
  const page = await (await browser.newContext({ viewport, offline: true, ...profile })).newPage();
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  page.on('dialog', (dialog) => {
    complaints.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  page.on('request', (request) => {
    if (request.url().startsWith('blob:')) return;
    if (!request.isNavigationRequest() || !request.url().startsWith(site)) complaints.push(request.url());
  });
  await page.goto(site + file);
  return page;
}

/**
 * The page on A4, as a reader of PDF sees it: its text, where that stands, and its smallest size in points.
 * @param {import('playwright-core').Page} page
 */
export async function printed(page) {
  const ZOOM = 3; // sizes are given as whole numbers, and this is the most
  const pdf = join(folder, 'printed.pdf');
  await page.pdf({ path: pdf, format: 'A4', margin: { left: '1cm', right: '1cm' } });
  execFileSync('pdftohtml', ['-xml', '-i', '-q', '-zoom', String(ZOOM), pdf]);
  const layout = readFileSync(join(folder, 'printed.xml'), 'utf8');
  const sizes = [...layout.matchAll(/<fontspec [^>]*size="(\d+)"/g)].map(([, size]) => Number(size) / ZOOM);
  return { layout, text: layout.replace(/<[^>]*>/g, ''), smallest: Math.min(...sizes) };
}

/**
 * What axe-core finds serious or critical.
 * @param {import('playwright-core').Page | import('playwright-core').Frame} page
 */
export async function accessFlaws(page) {
  await page.evaluate(axe.source);
  /** @type {import('axe-core').AxeResults} */
  const { violations } = await page.evaluate('axe.run({ resultTypes: ["violations"], preload: false, iframes: false })');
  return violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

/**
 * The timeline's labels that overlap another or leave their box, and whether the page is wider than its window.
 * @param {import('playwright-core').Page} page
 */
export function layoutFlaws(page) {
  return page.evaluate(() => {
    const flaws = document.documentElement.scrollWidth > innerWidth ? ['the page scrolls sideways'] : [];
    const labels = [...document.querySelectorAll('.timeline text:not(.number)')];
    const boxes = labels.map((label) => label.getBoundingClientRect());
    const LINE_SPACING = 6; // the boxes of two lines of one label overlap by less than this
    labels.forEach((label, i) => {
      const box = boxes[i];
      const frame = (label.parentElement?.querySelector(':scope > .box, :scope > .head') ?? label.closest('svg'))
        ?.getBoundingClientRect();
      if (!frame || box.left < frame.left || box.right > frame.right) flaws.push(`cut off: ${label.textContent}`);
      boxes.slice(0, i).forEach((other, j) => {
        const across = Math.min(box.right, other.right) - Math.max(box.left, other.left);
        const down = Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top);
        if (across > 0 && down > LINE_SPACING) flaws.push(`${label.textContent} overlaps ${labels[j].textContent}`);
      });
    });
    return flaws;
  });
}
