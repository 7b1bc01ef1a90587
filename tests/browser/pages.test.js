import assert from 'node:assert/strict';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PHONE, PROJECTOR, folder, layoutFlaws, locklab, open } from './lab.js';

const PAUSE = ['--faults', 'pause', '--property', 'double-hold', '--seed', '1'];

locklab(1, 'test', 'token-lua', ...PAUSE, '--html', 'run.html');
locklab(0, 'demo', '--html', 'site', '--max-states', '1000', '--runs', '300');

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
  await page.locator('.ladder a').last().click();
  await page.waitForSelector('[data-lang=zh] #steps');
  assert.match(await page.innerText('.badge.confirmed'), /已在真实的 Redis/);
});

test('the index has the matrix, whose cells lead to counterexamples or state their bounds', async () => {
  const page = await open('site/index.html?lang=zh');
  await page.click('header a');
  assert.ok(await page.locator('#matrix').evaluate((heading) => heading.getBoundingClientRect().top < innerHeight));
  await page.getByRole('button', { name: 'English' }).click();

  const faults = await page.locator('.matrix thead th').allInnerTexts();
  /** @type {(design: string, fault: string) => import('playwright-core').Locator} */
  const cell = (design, fault) => page.locator('.matrix tbody tr')
    .filter({ has: page.getByRole('rowheader', { name: new RegExp(`^${design} `) }) })
    .locator(`:scope > :nth-child(${faults.indexOf(fault) + 1})`);
  assert.match(await cell('token-lua', 'crash').innerText(), /^holds\s+for 3 clients, 2 attempts, 1 fault\s+exhaustive/);
  assert.match(await cell('redlock', 'crash').innerText(), /^not-found: double-hold[^]*random: 300 runs/);

  await cell('token-get-del', 'pause').getByRole('link', { name: 'foreign-release' }).click();
  await page.waitForSelector('#steps');
  assert.match(await page.innerText('h1'), /was paused.*release deleted/);
  assert.match(await page.innerText('.badge.confirmed'), /Confirmed on real Redis/);
});

test('on a phone the matrix scrolls, and the names of its rows stay in view', async () => {
  writeFileSync(join(folder, '<i> #1.lua'), 'function acquire() return true end function release() end');
  locklab(0, 'matrix', '<i> #1.lua', '--clients', '2', '--lang', 'zh', '--html', 'table');
  const page = await open('table/index.html', PHONE);
  assert.deepEqual(await layoutFlaws(page), []);
  const link = page.locator('.matrix a').last();
  await link.scrollIntoViewIfNeeded();
  assert.ok(await page.locator('.matrix').evaluate((frame) => frame.scrollLeft > 0));
  assert.ok(await page.getByRole('rowheader', { name: '<i> #1' }).evaluate((name) => name.getBoundingClientRect().left >= 0));
  await link.click();
  await page.waitForSelector('[data-lang=zh] #steps');
});

/** Runs whose pages draw what the ladder's do not. */
const OTHER_RUNS = {
  delay: ['set-nx-px', '--faults', 'delay', '--property', 'foreign-release'],
  partition: ['zookeeper', '--faults', 'partition'],
  resent: ['resent-acquire', '--faults', 'lost-reply'],
  commit: ['unlock-before-commit', '--faults', 'none'],
  shared: ['read-write', '--faults', 'eviction'],
};
for (const [name, words] of Object.entries(OTHER_RUNS)) {
  locklab(1, 'test', ...words, '--runs', '2000', '--seed', '1', '--html', `${name}.html`);
}

test('a run on ZooKeeper has its lane, its partition and its znodes, and no Redis', async () => {
  const page = await open('partition.html');
  assert.deepEqual(await page.locator('.timeline .name .en').allTextContents(), ['Client A', 'Client B', 'Shop']);
  assert.match(await page.textContent('.timeline .names') ?? '', /ZooKeeper/);
  assert.match(await page.textContent('.timeline .trouble') ?? '', /cut off from ZooKeeper/);
  assert.match(await page.innerText('tr.violation td:last-child'), /^[AB]: \/lock\/n-0+1\s*$/);
});

test('no label overlaps or is cut off, and no page reaches 300 KB', async () => {
  locklab(1, 'test', 'redlock', '--nodes', '5', ...PAUSE, '--html', 'five.html');
  const others = Object.keys(OTHER_RUNS).map((name) => `${name}.html`);
  const files = ['five.html', ...others, ...readdirSync(join(folder, 'site')).map((name) => `site/${name}`)];
  // The index, the ladder, and from the matrix the faults that no rung shows.
  const pages = files.filter((file) => /^([^.]*|site\/token-wait\.(restart|server-clock)\.double-hold)\.html$/.test(file));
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
