import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { PHONE, PROJECTOR, accessFlaws, folder, layoutFlaws, locklab, open, printed } from './lab.js';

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
  const [saved, drawn] = ['saved', 'drawn'].map((name) => execFileSync('rsvg-convert', [`${name}.svg`], { cwd: folder }));
  assert.ok(saved.equals(drawn));
  assert.ok(await (await open('drawn.svg')).getByText('客户端 A', { exact: true }).isVisible());
});

test('a program that is no browser draws the timeline in its colours', async () => {
  locklab(0, 'report', 'run.json', '--svg', 'plain.svg');
  const bytes = [...execFileSync('rsvg-convert', ['plain.svg'], { cwd: folder })];
  const shares = await (await open('run.html')).evaluate(async (png) => {
    const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
    const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(image.width, image.height).getContext('2d'));
    canvas.drawImage(image, 0, 0);
    const pixels = new DataView(canvas.getImageData(0, 0, image.width, image.height).data.buffer);
    const all = Array.from({ length: pixels.byteLength / 4 }, (_, at) => pixels.getUint32(4 * at) >>> 8);
    return [0xffffff, 0x1c5fc4, 0xbd1f35, 0].map((colour) => all.filter((it) => it === colour).length / all.length);
  }, bytes);
  const [paper, clientA, violation, black] = shares;
  assert.ok(paper > 0.4 && clientA > 0.005 && violation > 0.002 && black === 0, shares.join());
});

test('a long timeline prints in rows, and the matrix whole, at 7 pt or more', async () => {
  for (const [file, wanted] of [['redlock.html', /Client B/], ['index.html', /cancel/], ['index.html?lang=zh', /请求取消/]]) {
    const { smallest, text } = await printed(await open(`site/${file}`));
    assert.ok(smallest >= 7, `${file}: ${smallest} pt`);
    assert.ok(text.split(wanted).length > 3, String(file));
  }
});

test('a page prints the same after stepping', async () => {
  const page = await open('site/redlock.html', { width: 900, height: 720 });
  const before = await printed(page);
  await page.locator('tr.violation').click();
  await page.waitForFunction(() => /translate\([1-9]/.test(document.querySelector('.names')?.getAttribute('transform') ?? ''));
  assert.equal((await printed(page)).layout, before.layout);
});

test("Redlock's lanes are clear of the panel on a projector, and a remote steps", async () => {
  const page = await open('site/redlock.html');
  for (let step = 0; step < 3; ++step) await page.keyboard.press('PageDown');
  await page.keyboard.press('PageUp');
  assert.match(await page.innerText('#caption'), /^#2 /);
  const [picture, desk] = await Promise.all(['.timeline', '.desk'].map((part) => page.locator(part).boundingBox()));
  assert.ok(picture && desk && picture.y >= 0 && picture.y + picture.height <= desk.y + 1);
  assert.ok(desk.y + desk.height <= PROJECTOR.height + 1);
});

test('the language outlasts Back and a reload, and is in the address', async () => {
  const page = await open('site/index.html');
  const language = () => page.getAttribute('html', 'lang');
  await page.locator('.ladder a').first().click();
  await page.getByRole('button', { name: '中文' }).click();
  await page.reload();
  assert.equal(await language(), 'zh');
  assert.equal(await (await open(`site/${page.url().split('/').pop()}`)).getAttribute('html', 'lang'), 'zh');
  await page.goBack();
  await page.waitForSelector('[data-lang=zh] .ladder');
  assert.doesNotMatch(await page.locator('.matrix td, .matrix thead').allInnerTexts().then(String), /[a-z]/);
});

test('a counterexample leads to the next rung, and has its lesson only for that failure', async () => {
  const page = await open('site/setnx.html?lang=zh');
  await page.locator('nav a').last().click();
  await page.waitForURL(/setnx-expire.html\?lang=zh/);
  assert.ok(await page.locator('.lesson').isVisible());
  assert.match(await page.locator('#source li').first().innerText(), /^function acquire/);
  assert.ok(await page.locator('#source details li').first().isHidden());
  assert.ok(await (await open('site/setnx-expire.pause.double-hold.html')).locator('.lesson').isHidden());
  assert.match(await (await open('site/none.html')).innerText('.badge.confirmed'), /real SQLite$/);
});

test('a key has no time left once its server has jumped past its expiry', async () => {
  const page = await open('site/token-wait.server-clock.double-hold.html');
  await page.click('tr.fault');
  assert.match(await page.innerText('#state'), /TTL 0s/);
});

test('the matrix is a few keys away, and is one stop for Tab', async () => {
  const page = await open('site/index.html');
  for (const key of ['Tab', 'Tab', 'Enter', 'Tab', 'ArrowRight', 'ArrowDown']) await page.keyboard.press(key);
  assert.match(await page.getAttribute('.matrix :focus', 'href') ?? '', /^none.slow-work.oversell/);
  assert.equal(await page.locator('.matrix [tabindex="0"]').count(), 1);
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
  assert.match(await page.locator('.area').first().getAttribute('d') ?? '', /^M0 100.0H[\d.]+V95.0H.*V0.0H[\d.]+V100.0z$/);
  assert.equal(await page.locator('.marker span').count(), 0);
  assert.match(await page.innerText('.kicker'), /<img src=x>/);
  assert.deepEqual([...await layoutFlaws(page), ...await accessFlaws(page)], []);
});

test("a sale's chart marks and states when the stock was oversold", async () => {
  locklab(1, 'stress', 'none', '--requests', '300', '--concurrency', '30', '--html', 'oversold.html');
  const page = await open('oversold.html');
  assert.match(await page.locator('figcaption').first().innerText(), /oversold [\d.]+m?s into the sale/);
  assert.ok(await page.locator('.marker span').isVisible());
  assert.notEqual(await page.locator('.excess').first().getAttribute('d'), '');
  assert.ok(await page.locator('.axis.along').first().locator('> span').count() > 2);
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
  assert.match(await (await open('run.html#at-3')).innerText('#caption'), /^#3 /);
});

test('on a phone the timeline follows the step, and the names of the lanes stay in view', async () => {
  const page = await open('run.html', PHONE);
  await page.click('tr.violation');
  await page.waitForFunction(() => {
    const [names, column] = ['.names', '.column[aria-current]'].map((s) => document.querySelector(s)?.getBoundingClientRect());
    return names && column && names.left >= 0 && names.right <= column.left && column.right <= innerWidth;
  }, null, { timeout: 10_000 });
  await page.waitForFunction(() => {
    const clear = document.querySelector('.names')?.getBoundingClientRect().right ?? 0;
    return (document.querySelector('.shop .label')?.getBoundingClientRect().left ?? 0) >= clear;
  }, null, { timeout: 10_000 });
});

test('--lang chooses the language, and the reader can change it', async () => {
  locklab(1, 'test', 'token-lua', ...PAUSE, '--lang', 'zh', '--html', 'zh.html');
  const page = await open('zh.html');
  assert.match(await page.innerText('h1'), /^客户端 A[^a-z]*lock[^a-z]*$/);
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
  await page.click('summary');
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
  await page.locator('header a').first().click();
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
  assert.ok(await link.evaluate((it) => it.getBoundingClientRect().height >= 44));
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

test('no label overlaps or is cut off, and a page of 200 steps is under 300 KB', async () => {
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
    assert.ok(statSync(join(folder, file)).size < (file === 'site/index.html' ? 400_000 : 300_000), file);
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
