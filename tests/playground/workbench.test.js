import assert from 'node:assert/strict';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { projectFile } from '../../playground/bundle/project.js';
import { PHONE, folder, locklab } from '../browser/lab.js';
import { BUILT, choose, editorText, flaws, linkFrom, openPlayground, saved, sees, write } from './page.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const NO_EXPIRY = projectFile('course/labs/expiry.lua');
const linkTo = (linked) => `#link-${deflateSync(JSON.stringify(linked)).toString('base64url')}`;
const runIn = (page, tab = 'verdicts') => page.frameLocator(`#${tab} iframe`);

test('it is one file of at most 6 MB, with licences and with no solution', () => {
  assert.ok(statSync(BUILT).size <= 6e6);
  const text = readFileSync(BUILT, 'utf8');
  for (const name of ['@codemirror/view', 'lua5.1', 'zlib', 'Emscripten']) assert.ok(text.includes(`<summary>${name}</summary>`), name);
  const remark = 'A master that is cut off cannot say so';
  assert.ok(projectFile('course/solutions/split-brain.lua').includes(remark));
  assert.ok(!text.includes(remark) && !readFileSync(BUILT.replace('locklab.html', 'engine.wasm')).includes(remark));
});

test('it opens on a counterexample, whose steps mark their lines, and leads on to the course', async () => {
  const page = await openPlayground();
  await sees(runIn(page), 'h1', 'client B took the lock');
  await sees(page, '.blamed-line', "'SET'");
  await sees(page, '.unconfirmed', 'locklab replay run.json --real');
  await runIn(page).locator('#next').click();
  await sees(page, '.step-line', "'SET'");
  assert.deepEqual(await flaws(page), []);

  writeFileSync(join(folder, 'run.json'), (await saved(page, '.unconfirmed button')).text);
  assert.match(locklab(1, 'replay', 'run.json', '--real'), /double-hold +violated/);

  await page.click('#tip button');
  await sees(page, '#verdicts tr', /double-hold.*holds/);
  await page.click('#tip button');
  await sees(runIn(page), 'h1', 'was paused');
  await page.click('#tip button');
  await sees(page, '#levels', 'Your first lock');
});

test('a lock is mended, its old result goes stale, and the text survives a reload', async () => {
  const page = await openPlayground();
  await write(page, NO_EXPIRY);
  await sees(page, '.stale-note:visible', 'Stale');
  await page.click('#tab-scenario');
  await page.uncheck('[value="slow-work"]');
  await page.check('[value="crash"]');
  assert.deepEqual(await flaws(page), []);
  await page.click('#check');
  await sees(page, '.choices [aria-pressed="true"]', 'stuck');
  assert.equal(await page.locator('.stale-note:visible').count(), 0);

  const mended = projectFile('course/solutions/expiry.lua');
  await write(page, mended);
  assert.equal(await page.locator('.blamed-line').count(), 0);
  await page.keyboard.press('Control+Enter');
  await sees(page, '#verdicts tr', /stuck.*holds/);

  await page.selectOption('#designs', 'catalogue/setnx');
  await page.selectOption('#designs', 'mine/my-token-lua');
  await page.reload();
  assert.equal(await editorText(page), mended);
  await sees(page, '#summary', 'crash');
});

test('the editor completes and explains the API, and marks a mistake on its line', async () => {
  const page = await openPlayground();
  await write(page, 'function release() end\nfunction acquire(lock)\n  ');
  await page.keyboard.type('redis.pi');
  await sees(page, '.api-help', 'Sends the commands on one connection');
  await write(page, 'function release() end\nfunction acquire(lock)\n  return 1 != 2\nend');
  await sees(page, '.cm-lintRange-error', 'return 1 != 2');
  await sees(page, '#mistake', '~=');

  await write(page, "function release() end\nfunction acquire(lock)\n  redis.call('GET', 'a')\n  return lock.token.x\nend");
  await page.click('#check');
  await sees(page, '.cm-lintRange-error', 'lock.token.x');
  await sees(page, '#verdicts .steps', 'GET a');
  assert.deepEqual(await flaws(page), []);
});

test('a link gives a fresh browser the design, the scenario and the step, and writes over nothing', async () => {
  const author = await openPlayground();
  await write(author, `design = { title = '${MARKUP}', lesson = '</script>${MARKUP}' }\n${NO_EXPIRY}`);
  await author.click('#tab-scenario');
  await author.check('[value="crash"]');
  await author.fill('[name="lease"]', '10s');
  await author.click('#check');
  await runIn(author).locator('#next').click();
  await sees(author, '.step-line', 'SETNX');
  const link = await linkFrom(author);

  const reader = await openPlayground();
  await write(reader, '-- mine');
  await reader.goto(reader.url().split('#')[0] + link);
  await sees(runIn(reader), '#caption', /#1.*SETNX/);
  await sees(runIn(reader), '.lesson', MARKUP);
  await sees(reader, '#summary', 'lease 10s');
  await write(reader, '-- theirs, edited');
  await reader.selectOption('#designs', 'mine/my-token-lua');
  assert.equal(await editorText(reader), '-- mine');
  await reader.selectOption('#designs', 'mine/my-token-lua-2');
  assert.equal(await editorText(reader), '-- theirs, edited');
});

test('a link that is cut short, too large or of a later format is refused, and one of format 1 opens', async () => {
  const old = projectFile('tests/playground/formats/link-1.txt').trim();
  const page = await openPlayground(old);
  await sees(runIn(page), '#caption', /#2/);
  for (const [link, said] of [
    [old.slice(0, -20), 'damaged'],
    [linkTo({ format: 1, draft: { name: 'a', source: ' '.repeat(5e6), settings: {} } }), 'damaged'],
    [linkTo({ format: 1, draft: { name: '../request', source: '', settings: {} } }), 'damaged'],
    [linkTo({ format: 2 }), 'later locklab']]) {
    await page.click('[href="#about"]');
    await page.locator('#notice:empty').waitFor({ state: 'attached' });
    await page.goto(page.url().split('#')[0] + link);
    await sees(page, '#notice', said);
  }
});

test('an endless search shows its progress and what it has found, lets the reader type, and stops', async () => {
  // No view settles a design that names the shop.
  const source = `${projectFile('model/designs/token-lua.lua')}local shop = db\n`;
  const settings = { clients: '16', rounds: '3', faults: 'pause,partition', budget: '3', stock: '1', property: 'double-hold,foreign-release' };
  const page = await openPlayground(linkTo({ format: 1, draft: { name: 'large', source, settings }, view: { command: 'check' } }));
  await sees(page, '#job', /\d states/);
  await sees(runIn(page), 'h1', 'took the lock');
  await write(page, '-- typed meanwhile');
  assert.deepEqual(await flaws(page), []);
  await page.click('#job .stop');
  await sees(page, '#verdicts', /Stopped.*double-hold/);
  await page.waitForFunction(() => document.querySelector('#job').hidden);
  assert.equal(await page.locator('#verdicts .holds').count(), 0);
  await page.reload();
  assert.equal(await editorText(page), '-- typed meanwhile');
});

test('the reader plays the scheduler, and gets a review', async () => {
  const page = await openPlayground();
  await page.click('#tab-play');
  await page.click('#play .primary');
  const game = runIn(page, 'play');
  await game.locator('#moves button').first().click();
  await sees(page, '.step-line', "'SET'");
  assert.deepEqual(await flaws(page), []);
  while (!await game.locator('#won').isVisible()) {
    await game.locator('#hint').click();
    await game.locator('.hinted').click();
  }

  await write(page, NO_EXPIRY);
  await page.click('#tab-review');
  await page.click('#review .primary');
  await sees(runIn(page, 'review'), '#review', 'crash');
  assert.deepEqual(await flaws(page), []);
});

test('a design opens as Windows saves it, and so does a trace', async () => {
  const page = await openPlayground();
  const inGbk = Buffer.concat([Buffer.from('2d2d20cbf80d0a', 'hex'), Buffer.from('function acquire() end\r\n')]);
  await choose(page, '#open', { '锁.lua.txt': inGbk });
  await sees(page, '.cm-content', '-- 锁');
  assert.deepEqual(await saved(page, '[data-action="download"]:visible'), { name: '锁.lua', text: '-- 锁\nfunction acquire() end\n' });
  await choose(page, '#open', { 'wide.lua': Buffer.from('\ufefffunction acquire() end', 'utf16le') });
  await sees(page, '#notice', 'UTF-16');
  await choose(page, '#open', { 'broken.json': '{"format": 2' });
  await sees(page, '#notice', 'broken.json');

  locklab(1, 'check', 'setnx', '--faults', 'crash', '--clients', '2', '--trace', 'saved.json');
  await choose(page, '#open', [join(folder, 'saved.json')]);
  await sees(runIn(page), 'h1', 'crashed');
  await sees(page, '.cm-content', 'SETNX');
});

test('on a dark phone in Chinese every view fits, and the frames follow the language', async () => {
  const page = await openPlayground('', PHONE, { locale: 'zh-CN', colorScheme: 'dark' });
  await sees(runIn(page), 'h1 .zh:visible', '客户端');
  for (const step of ['#tab-verdicts', '#tab-scenario', '#tab-api', '[href="#course"]', '#levels a', '[href="#teacher"]', '[href="#about"]']) {
    await page.click(step);
    assert.deepEqual(await flaws(page), [], step);
  }
  await page.click('[href="#workbench"]');
  await sees(runIn(page), 'h1 .zh:visible', '客户端');
  await page.click('#language');
  await sees(runIn(page), 'h1 .en:visible', 'Client A');
});
