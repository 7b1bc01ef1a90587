import assert from 'node:assert/strict';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PHONE, PROJECTOR, folder, layoutFlaws, locklab, open } from './lab.js';

const PAUSE = ['--faults', 'pause', '--property', 'double-hold', '--seed', '1'];

locklab(1, 'test', 'token-lua', ...PAUSE, '--html', 'run.html');
locklab(0, 'demo', '--html', 'site');

test('a reader steps through a run by button, key and click', async () => {
  const page = await open('run.html');
  const chosen = page.locator('#steps [aria-current]');
  await page.getByRole('button', { name: 'Next' }).click();
  assert.match(await page.innerText('#caption'), /Client A sends SET lock/);
  assert.match(await page.innerText('#source [aria-current]'), /'SET'/);

  const first = await chosen.innerText();
  await page.keyboard.press('ArrowRight');
  assert.notEqual(await chosen.innerText(), first);
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('ArrowLeft');
  assert.equal(await chosen.innerText(), first);

  await page.locator('.timeline .column').last().click();
  assert.match(await page.innerText('#caption'), /VIOLATED double-hold/);
  assert.deepEqual(await chosen.locator('td:nth-child(4) .chip').allInnerTexts().then((tags) => tags.sort()), ['A', 'B']);
});

test('the address keeps the step', async () => {
  const page = await open('run.html');
  await page.click('tr.fault');
  const again = await open(`run.html${new URL(page.url()).hash}`);
  assert.match(await again.innerText('#caption'), /is paused/);
});

test('on a phone the timeline follows the step, and the names of the lanes stay in view', async () => {
  const page = await open('run.html', PHONE);
  await page.click('tr.violation');
  await page.waitForFunction(() => {
    const [names, column] = ['.names', '.column[aria-current]'].map((s) => document.querySelector(s)?.getBoundingClientRect());
    return names && column && names.left >= 0 && names.right <= column.left && column.right <= innerWidth;
  }, null, { timeout: 10_000 });
});

test('--lang chooses the language, and the reader can change it', async () => {
  locklab(1, 'test', 'token-lua', ...PAUSE, '--lang', 'zh', '--html', 'zh.html');
  const page = await open('zh.html');
  assert.match(await page.innerText('h1'), /^客户端 A[^a-r]*$/);
  await page.getByRole('button', { name: 'English' }).click();
  assert.match(await page.innerText('h1'), /^Client A was paused[ -~]*$/);
});

test('markup and broken bytes in a design are shown as text', async () => {
  const markup = '</script><img src=x onerror=alert(1)>';
  const source = `design = { title = "${markup}", lesson = "${markup}" } -- ${markup} \xcb\xf8
    function acquire(lock) log("${markup}") return redis.call('SET', '<i>', '</svg>\\255') end
    function release(lock) end`;
  writeFileSync(join(folder, 'odd.lua'), source, 'latin1');
  locklab(1, 'test', 'odd.lua', ...PAUSE, '--html', 'odd.html');
  const page = await open('odd.html');
  for (const part of ['.kicker', '.lesson', '#source', '#steps']) assert.ok((await page.innerText(part)).includes(markup), part);
  assert.ok((await page.title()).includes(markup));
  assert.equal(await page.locator('img, i').count(), 0);
});

test('the index leads to a confirmed counterexample, in the language that the reader chose', async () => {
  const page = await open('site/index.html');
  await page.getByRole('button', { name: '中文' }).click();
  await page.getByRole('link').last().click();
  await page.waitForSelector('[data-lang=zh] #steps');
  assert.match(await page.innerText('.badge.confirmed'), /已在真实的 Redis/);
});

test('no label overlaps or is cut off, and no page reaches 300 KB', async () => {
  locklab(1, 'test', 'redlock', '--nodes', '5', ...PAUSE, '--html', 'five.html');
  const files = ['five.html', ...readdirSync(join(folder, 'site')).map((name) => `site/${name}`)];
  const pages = files.filter((file) => file.endsWith('.html'));
  assert.ok(pages.length > 12);
  for (const file of pages) {
    assert.ok(statSync(join(folder, file)).size < 300_000, file);
    const page = await open(file);
    for (const viewport of [PROJECTOR, PHONE]) {
      await page.setViewportSize(viewport);
      assert.deepEqual(await layoutFlaws(page), [], file);
      await page.click('#language');
      assert.deepEqual(await layoutFlaws(page), [], `${file}, in the other language`);
    }
    await page.close();
  }
});
