import assert from 'node:assert/strict';
import { readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { PHONE, PROJECTOR, accessFlaws, folder, layoutFlaws, locklab, open } from './lab.js';

const PAUSE = ['--faults', 'pause', '--property', 'double-hold', '--seed', '1'];
const MARGIN = ['--faults', 'none', '--clients', '2', '--work', '20s', '--property', 'double-hold', '--vary', 'lease'];

locklab(1, 'test', 'token-lua', ...PAUSE, '--trace', 'run.json', '--html', 'run.html');
locklab(0, 'margin', 'token-lua', ...MARGIN, '--html', 'margin.html');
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

test('each step shows what the servers have and the line that ran, in view on a projector', async () => {
  const page = await open('run.html');
  const changes = async () => (await page.locator('#state .changed').allInnerTexts()).join().replace(/\s+/g, ' ');
  await page.keyboard.press('ArrowRight');
  assert.match(await changes(), /^Redis A lock = A01-uuid TTL 30s new$/);
  assert.match(await page.innerText('#state'), /stock 1, orders 0/);
  assert.match(await page.innerText('#excerpt [aria-current]'), /'SET'/);
  for (const part of ['#caption', '#servers', '#excerpt [aria-current]']) {
    assert.ok(await page.locator(part).evaluate((it) => it.getBoundingClientRect().bottom <= innerHeight), part);
  }
  const [picture, desk] = await Promise.all(['.timeline', '.desk'].map((part) => page.locator(part).boundingBox()));
  assert.ok(picture && desk && picture.y + picture.height <= desk.y + 1);
  await page.click('tr.fault');
  assert.equal(await changes(), '');
  await page.locator('#steps tr', { hasText: 'expires on Redis' }).click();
  assert.match(await changes(), /^Redis A lock = A01-uuid gone$/);
});

test('a confirmed run has the real replies beside those of the model', async () => {
  const page = await open('site/token-lua.html#at-1');
  assert.match(await page.innerText('#caption small'), /^model OK · real (Redis|Valkey) [\d.]+ OK$/);
  assert.equal(await (await open('run.html')).locator('small').count(), 0);
});

test('a mend is shown only for the failure that it mends', async () => {
  const slow = await open('site/token-lua.slow-work.double-hold.html');
  assert.match(await slow.innerText('#mend .command'), /^locklab check watchdog .*--faults slow-work/);
  assert.match((await slow.locator('#mend ins').allInnerTexts()).join(), /PEXPIRE/);
  locklab(0, ...(await slow.innerText('#mend .command')).split(' ').slice(1));
  const paused = await open('run.html');
  assert.match(await paused.innerText('#mend'), /watchdog has this failure too.*No built-in design/);
  assert.equal(await paused.locator('.diff').count(), 0);
});

test('the page saves a trace that gives the same picture, and that picture', async () => {
  const page = await open('run.html?lang=zh#at-2');
  for (const [button, file] of [['#save-trace', 'saved.json'], ['#save-timeline', 'saved.svg']]) {
    const [download] = await Promise.all([page.waitForEvent('download'), page.click(button)]);
    await download.saveAs(join(folder, file));
  }
  locklab(0, 'report', 'saved.json', '--svg', 'drawn.svg', '--lang', 'zh');
  assert.equal(readFileSync(join(folder, 'saved.svg'), 'utf8'), readFileSync(join(folder, 'drawn.svg'), 'utf8'));
  assert.ok(await (await open('drawn.svg')).getByText('客户端 A', { exact: true }).isVisible());
});

test("a margin's page charts its probes, with or without a counterexample", async () => {
  const page = await open('margin.html');
  assert.match(await page.innerText('#margin .flip'), /^20.005s\s+✓ holds/);
  assert.match(await page.innerText('#margin tr:has(+ .flip)'), /^20.004s\s+✗ violated/);
  assert.match(await page.innerText('tr.violation'), /double-hold/);
  locklab(0, 'margin', 'token-lua', ...MARGIN, '--from', '25s', '--to', '40s', '--html', 'flat.html');
  assert.match(await (await open('flat.html')).innerText('h1'), /^No flip/);
});

test("a sale's page charts its orders, and shows the design's text as text", async () => {
  writeFileSync(join(folder, 'shop.lua'), 'design = { title = "<img src=x>" } function acquire() return true end function release() end');
  locklab(0, 'stress', 'shop.lua', '--requests', '30', '--concurrency', '1', '--clients', '1', '--html', 'sale.html');
  const page = await open('sale.html', PHONE);
  assert.equal(await page.innerText('h1'), '20 orders; final stock 0');
  assert.match(await page.locator('.area').first().getAttribute('d') ?? '', /V0.0H100.00V100z$/);
  assert.match(await page.innerText('.kicker'), /<img src=x>/);
  assert.deepEqual([...await layoutFlaws(page), ...await accessFlaws(page)], []);
});

test('axe-core finds nothing serious on any kind of page, light or dark', async () => {
  locklab(0, 'explore', 'token-lua', '--faults', 'none', '--html', 'game.html');
  locklab(0, 'matrix', 'none', '--clients', '2', '--html', 'one');
  for (const file of ['site/token-get-del.html#at-1', 'margin.html', 'site/index.html', 'one/index.html', 'game.html']) {
    const page = await open(file);
    if (file === 'game.html') await page.locator('#moves button').first().click();
    assert.deepEqual(await accessFlaws(page), [], file);
    if (file === 'site/index.html') continue; // it is slow to judge, and has the colours of the others
    await page.emulateMedia({ colorScheme: 'dark' });
    assert.deepEqual(await accessFlaws(page), [], `${file}, dark`);
  }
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
  const source = `design = { title = "${markup}", lesson = "${markup}", mended_by = "token-lua" } -- ${markup} \xcb\xf8
    function acquire(lock) log("${markup}") return redis.call('SET', '<i>', '</svg>\\255') end
    function release(lock) end`;
  writeFileSync(join(folder, 'odd.lua'), source, 'latin1');
  locklab(1, 'test', 'odd.lua', ...PAUSE, '--html', 'odd.html');
  const page = await open('odd.html#at-2');
  for (const part of ['.kicker', '.lesson', '#source', '#steps']) assert.ok((await page.innerText(part)).includes(markup), part);
  assert.ok((await page.title()).includes(markup));
  assert.match(await page.innerText('#state'), /<i> = <\/svg>/);
  assert.equal(await page.locator('img, i').count(), 0);

  const small = ['odd.lua', '--clients', '2', '--property', 'double-hold'];
  locklab(0, 'margin', ...small, '--faults', 'none', '--vary', 'stock', '--to', '2', '--html', 'odd-margin.html');
  locklab(0, 'matrix', ...small, '--html', 'odd');
  for (const file of ['odd-margin.html', 'odd/index.html']) {
    const other = await open(file);
    assert.ok((await other.innerText('main')).includes(markup), file);
    assert.equal(await other.locator('img, i').count(), 0, file);
  }
  assert.ok((await (await open('odd-margin.html')).innerText('.diff')).includes(markup));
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
  assert.match(await page.innerText('tr.violation td:last-child'), /^[AB]: \/lock\/[AB]01-uuid-0+1\s*$/);
});

test('no label overlaps or is cut off, and only the page of 200 steps reaches 300 KB', async () => {
  locklab(1, 'test', 'redlock', '--nodes', '5', ...PAUSE, '--html', 'five.html');
  writeFileSync(join(folder, 'long.lua'), `function acquire(lock)
      for i = 1, 100 do redis.call(i % 2 == 0 and 'DEL' or 'INCR', 'n' .. (i - 1) // 2) end
      return true
    end
    function release(lock) end`);
  locklab(1, 'test', 'long.lua', ...PAUSE, '--clients', '2', '--runs', '20', '--html', 'long.html');
  assert.ok(readFileSync(join(folder, 'long.html'), 'utf8').includes('<td>200</td>'));
  const others = Object.keys(OTHER_RUNS).map((name) => `${name}.html`);
  const files = ['five.html', 'long.html', 'margin.html', ...others, ...readdirSync(join(folder, 'site')).map((name) => `site/${name}`)];
  // The index, the ladder, and from the matrix the faults that no rung shows.
  const pages = files.filter((file) => /^([^.]*|site\/token-wait\.(restart|server-clock)\.double-hold)\.html$/.test(file));
  assert.ok(pages.length > 12);
  for (const file of pages) {
    assert.ok(statSync(join(folder, file)).size < (file === 'long.html' ? 400_000 : 300_000), file);
    const page = await open(`${file}#at-1`);
    for (const viewport of [PROJECTOR, PHONE]) {
      await page.setViewportSize(viewport);
      assert.deepEqual(await layoutFlaws(page), [], file);
      await page.click('#language');
      assert.deepEqual(await layoutFlaws(page), [], `${file}, in the other language`);
    }
    await page.close();
  }
});

test("a probe's page steps through the program's commands, in both languages and on a phone", async () => {
  locklab(0, 'report', fileURLToPath(new URL('../cli/saved/format-1-probe.json', import.meta.url)), '--html', 'probe.html');
  for (const { language, viewport, sends } of [
    { language: 'en', viewport: PROJECTOR, sends: /Client A sends SET stock/ },
    { language: 'zh', viewport: PHONE, sends: /客户端 ?A.*SET stock/ },
  ]) {
    const page = await open(`probe.html?lang=${language}`, viewport);
    await page.keyboard.press('ArrowRight');
    assert.match(await page.innerText('#caption'), sends);
    assert.match(await page.innerText('#state'), /stock = \w+/);
    assert.deepEqual([...await layoutFlaws(page), ...await accessFlaws(page)], []);
  }
});
