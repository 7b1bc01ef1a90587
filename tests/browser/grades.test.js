import assert from 'node:assert/strict';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PHONE, PROJECTOR, accessFlaws, folder, layoutFlaws, locklab, open } from './lab.js';

const MARKUP = '<img src=x onerror=alert(1)>';

mkdirSync(join(folder, 'class'));
locklab(0, 'new', `class/${MARKUP}.lua`, '--lab', 'expiry');
copyFileSync(new URL('../../course/solutions/expiry.lua', import.meta.url), join(folder, 'class/张 三.lua'));
writeFileSync(join(folder, `class/${'long'.repeat(30)}.lua`), `error('${MARKUP}')`);
locklab(0, 'grade', 'expiry', 'class', '--html', 'marks');

test('a lost mark leads to its counterexample, and markup in a name or a message stays text', async () => {
  const page = await open('marks/index.html');
  assert.equal(await page.locator('img').count(), 0);
  assert.ok((await page.locator('tbody', { hasText: 'longlong' }).innerText()).includes(MARKUP));
  await page.locator('tr', { hasText: `${MARKUP}.lua` }).locator('.lost a').first().click();
  assert.match(await page.innerText('#steps'), /VIOLATED stuck/);
  assert.equal(await page.locator('img').count(), 0);
});

test('a heading sorts the class, and a counterexample leads back to it', async () => {
  const page = await open('marks/index.html');
  const scores = async () => (await page.locator('#grades .score b').allInnerTexts()).map(Number);
  const heading = page.locator('#grades thead button').nth(1);
  await heading.click();
  const first = await scores();
  await heading.click();
  assert.deepEqual([first, await scores()].sort(), [[0, 30, 100], [100, 30, 0]]);
  await page.locator('.lost a').first().click();
  await page.locator('a[href^="index.html"]').click();
  assert.equal((await scores()).length, 3);
});

test('the class page is accessible and fits its window, in both languages', async () => {
  for (const [language, viewport, summary] of /** @type {const} */ ([
    ['en', PROJECTOR, /3 submissions, of which 1 earned full marks/], ['zh', PHONE, /共 3 份作业，其中 1 份满分/]])) {
    const page = await open(`marks/index.html?lang=${language}`, viewport);
    assert.match(await page.innerText('main'), summary);
    assert.deepEqual([...await accessFlaws(page), ...await layoutFlaws(page)], []);
    assert.ok(await page.locator('#grades').evaluate((marks) => marks.scrollWidth <= marks.clientWidth));
    assert.deepEqual(await page.locator('.share').allInnerTexts(), ['2 / 3', '2 / 3', '1 / 3', '1 / 3', '2 / 3']);
  }
});
