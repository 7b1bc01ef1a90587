import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PHONE, PROJECTOR, accessFlaws, folder, layoutFlaws, locklab, open } from './lab.js';

const MARKUP = '<img src=x onerror=alert(1)>';

locklab(0, 'new', 'mine.lua');
const file = join(folder, 'mine.lua');
writeFileSync(file, `${readFileSync(file, 'utf8')}\ndesign.title = '${MARKUP}'\n`);
locklab(0, 'review', 'mine.lua', '--faults', 'crash,pause', '--clients', '2', '--html', 'review.html');

test('a review has its margins in both languages, fits its window, and keeps a title as text', async () => {
  for (const [language, viewport, heading] of /** @type {const} */ ([
    ['en', PROJECTOR, /shortest safe lease/i], ['zh', PHONE, /最短/]])) {
    const page = await open(`review.html?lang=${language}`, viewport);
    const text = await page.innerText('body');
    assert.match(text, heading);
    assert.match(text, /20\.005/);
    assert.ok(text.includes(MARKUP));
    assert.equal(await page.locator('img').count(), 0);
    assert.deepEqual(await accessFlaws(page), []);
    assert.deepEqual(await layoutFlaws(page), []);
  }
});
