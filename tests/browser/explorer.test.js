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
  while (await page.locator('#won').isHidden()) {
    await page.click('#hint');
    await page.click('.hinted');
  }
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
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

test('the largest game of the ladder is under 5 MB', () => {
  locklab(0, 'explore', 'redlock', '--html', 'large.html');
  assert.ok(statSync(join(folder, 'large.html')).size < 5e6);
});
