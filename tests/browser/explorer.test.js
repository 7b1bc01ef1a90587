import assert from 'node:assert/strict';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { folder, locklab, open, PHONE } from './lab.js';

locklab(0, 'explore', 'token-lua', '--html', 'game.html');

test('a reader sells the last item twice', async () => {
  const page = await open('game.html');
  for (const move of ['A arrives', 'A sends stock', 'Pause client A', 'Let 20', 'Let 10', 'B arrives', 'B sends stock',
    'B finishes', 'B sends sell', 'Resume client A', 'A finishes', 'A sends sell']) {
    assert.ok(await page.locator('#won').isHidden());
    await page.locator('#moves button', { hasText: move }).click({ timeout: 2000 });
  }
  assert.ok(await page.locator('#won').isVisible());
  assert.match(await page.locator('#lanes').innerText(), /stock 0, sold 2/);
  assert.equal(await page.locator('#story li').count(), 12);
});

test('hints lead to a win, and say how far to undo from a dead end', async () => {
  const page = await open('game.html', PHONE);
  await page.locator('#moves button', { hasText: 'A arrives' }).click();
  await page.locator('#moves button', { hasText: 'Crash client A' }).click();
  await page.click('#hint');
  assert.match(await page.locator('#undo-to-win').innerText(), /1$/);
  await page.click('#undo');
  await winByHints(page);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
});

/** @param {import('playwright-core').Page} page @param {string[]} moves */
async function play(page, ...moves) {
  for (const move of moves) await page.locator('#moves button', { hasText: move }).first().click({ timeout: 2000 });
}

/** @param {import('playwright-core').Page} page */
async function winByHints(page) {
  while (await page.locator('#won').isHidden()) {
    await page.click('#hint');
    await page.click('.hinted');
  }
}

test('a win is told by what was played, and the replica has a lane', async () => {
  locklab(0, 'explore', 'token-lua', '--property', 'double-hold,oversell', '--html', 'hold.html');
  const page = await open('hold.html');
  await play(page, 'fall behind', 'A arrives');
  assert.match(await page.innerText('#lanes tr:has-text("replica")'), /no key \(behind\)/);
  await play(page, 'Fail over', 'B arrives');
  assert.match(await page.innerText('#won'), /failed over to a replica, A's key lock was lost, and client B took the lock/);
});

test('a game that is lost speaks only of its goal', async () => {
  const page = await open('game.html');
  await play(page, 'fall behind', 'A arrives', 'Fail over', 'B arrives', 'A sends stock', 'A finishes', 'A sends sell');
  while (await page.locator('#moves').isVisible()) await page.locator('#moves button').first().click();
  assert.match(await page.innerText('#over'), /not come about: more orders than stock/);
});

test('a lock can be jammed, and the lanes tell a crash and a key with no TTL', async () => {
  locklab(0, 'explore', 'setnx-expire', '--html', 'jam.html');
  const page = await open('jam.html');
  await play(page, 'A arrives', 'Crash client A', 'send in new clients');
  assert.match(await page.innerText('#won'), /crashed before its PEXPIRE/);
  const lanes = await page.innerText('#lanes');
  assert.match(lanes, /crashed[^]*A: lock, no TTL/);
  assert.doesNotMatch(lanes, /left/);
});

test('a game that cannot be won says why', async () => {
  locklab(0, 'explore', 'spin-lock', '--faults', 'none', '--html', 'safe.html');
  assert.match(await (await open('safe.html')).innerText('#cannot-win'), /cannot be won. An exhaustive search shows/);
});

test('Undo stays where it is, a double click plays one turn, and a reload keeps the game', async () => {
  const page = await open('game.html');
  await page.locator('#moves button').first().dblclick();
  assert.equal(await page.locator('#story li').count(), 1);
  await play(page, 'Crash client A');
  await page.reload();
  assert.equal(await page.locator('#story li').count(), 2);
  await page.click('#hint');
  await page.dblclick('#undo');
  assert.equal(await page.locator('#story li').count(), 0);
});

test('on a phone the hinted move and the win come into view', async () => {
  const page = await open('game.html', { ...PHONE, height: 480 });
  /** @param {string} part */
  const isInView = (part) => page.locator(part).evaluate((it) => {
    const { top, bottom } = it.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  });
  await page.click('#hint');
  assert.ok(await isInView('.hinted'));
  await winByHints(page);
  assert.ok(await isInView('#won'));
});

test('markup in a design stays text', async () => {
  const markup = '</template><img src=x onerror=alert(1)></script>';
  writeFileSync(join(folder, 'odd.lua'), `design = { title = '${markup}', lesson = '${markup}' } -- ${markup}
    function acquire() return redis.call('SET', '${markup}', 1) end function release() end`);
  locklab(0, 'explore', 'odd.lua', '--faults', 'none', '--html', 'odd.html');
  const page = await open('odd.html');
  await page.locator('#moves button').first().click();
  assert.equal(await page.locator('img').count(), 0);
  assert.ok((await page.locator('.kicker').innerText()).includes(markup));
});

test("Redlock's game is under 5 MB, and its buttons name their nodes", async () => {
  locklab(0, 'explore', 'redlock', '--html', 'large.html');
  assert.ok(statSync(join(folder, 'large.html')).size < 5e6);
  assert.match(await (await open('large.html')).innerText('#moves'), /A arrives, and sends SET NX PX to Redis 1/);
});
