import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { projectFile } from '../../playground/bundle/project.js';
import { folder, locklab } from '../browser/lab.js';
import { choose, drop, editorText, flaws, linkFrom, openPlayground, saved, sees, write } from './page.js';

const solution = (lab) => projectFile(`course/solutions/${lab}.lua`);
const MARKUP = '<img src=x onerror=alert(1)>';

async function pass(page, source) {
  await write(page, source);
  await page.click('#grade');
  await sees(page, '#score', '100 / 100');
}

test('the first lab is broken, marked and passed from its handout, and stays passed after a reload', async () => {
  const page = await openPlayground('#course');
  assert.deepEqual(await flaws(page), []);
  await page.click('#levels .next');
  await sees(page, '#handout-text', 'A shop has one item left');
  await page.locator('#handout-parts button', { hasText: 'Break it' }).click();
  await page.click('#handout-text .primary:visible');
  await sees(page.frameLocator('#verdicts iframe'), 'h1', 'With no fault');

  await page.click('#grade');
  await sees(page, '#score', '20 / 100');
  await sees(page, '.marks', 'Hint: Another client');
  assert.deepEqual(await flaws(page), []);
  await page.locator('.marks button').first().click();
  await sees(page, '.blamed-line', "'SET'");

  await pass(page, solution('first-steps'));
  assert.deepEqual(await saved(page, '.passed button:not(.primary)'), { name: 'first-steps.lua', text: solution('first-steps') });
  await page.reload();
  assert.equal(await editorText(page), solution('first-steps'));
  await page.click('#start-again');
  await sees(page, '#notice', 'My locks: first-steps');
  await page.click('[href="#course"]');
  await sees(page, '#levels a', /Your first lock.*✓ 100/);
  await sees(page, '#levels .next', 'outlives');
});

test('work is exported and imported, and what an import replaces is kept', async () => {
  const home = await openPlayground('#level-expiry');
  await pass(home, solution('expiry'));
  await home.click('[href="#course"]');
  const { name, text } = await saved(home, '#export');

  const school = await openPlayground('#level-expiry');
  await write(school, '-- begun at school');
  await school.click('[href="#course"]');
  await choose(school, '#import', { [name]: text.replace('"best": 100', '"best": "all"') });
  await sees(school, '#notice', 'Nothing was changed');
  await choose(school, '#import', { [name]: text });
  await sees(school, '#levels a', /outlives.*✓ 100/);
  await school.click('[href="#workbench"]');
  await school.selectOption('#designs', 'mine/expiry');
  assert.equal(await editorText(school), '-- begun at school');
});

test('an export and a store of format 1 open, and a later store is left alone', async () => {
  const old = projectFile('tests/playground/formats/work-1.json');
  const page = await openPlayground('#course');
  await choose(page, '#import', { 'work.json': old });
  await sees(page, '#progress', '1 of 11');
  assert.deepEqual(JSON.parse((await saved(page, '#export')).text), JSON.parse(old));

  const stored = { ...JSON.parse(projectFile('tests/playground/formats/store-1.json')), 'locklab/2/levels/expiry': 'later' };
  const other = await openPlayground('#course');
  await other.evaluate((all) => Object.assign(localStorage, all), stored);
  await other.reload();
  assert.deepEqual(JSON.parse((await saved(other, '#export')).text), JSON.parse(old));
  await other.click('[href="#level-expiry"]');
  await write(other, '-- again');
  assert.equal(await other.evaluate(() => localStorage.getItem('locklab/2/levels/expiry')), 'later');
});

test('a browser that stores nothing says so, and keeps the text while the page is open', async () => {
  const page = await openPlayground('#level-expiry');
  await page.evaluate(() => { Storage.prototype.setItem = () => { throw new DOMException('full', 'QuotaExceededError'); }; });
  await write(page, '-- precious');
  await sees(page, '#notice', 'will not keep your work');
  await page.click('[href="#course"]');
  assert.match((await saved(page, '#export')).text, /precious/);
});

test('a second tab follows the first, and does not write its old text over the new', async () => {
  const first = await openPlayground('#level-expiry');
  const second = await first.context().newPage();
  await second.goto(first.url());
  await sees(second, '.cm-content', 'SETNX');
  await write(first, '-- newer');
  await sees(second, '.cm-content', '-- newer');
});

test('a class that is dropped on the page gets the table and the CSV of the program', async () => {
  for (const [path, text] of Object.entries({
    '李雷_11_assignsubmission_file_/lock.lua': solution('expiry'),
    [`=${MARKUP}_12_assignsubmission_file_/lock.lua`]: projectFile('course/labs/expiry.lua'),
    'Ann Li_13_assignsubmission_file_/lock.lua': 'function acquire(',
    'Bo Wu_14_assignsubmission_file_/essay.pdf': '',
    'inner/lock.lua': solution('expiry'),
  })) {
    mkdirSync(dirname(join(folder, 'class', path)), { recursive: true });
    writeFileSync(join(folder, 'class', path), text);
  }
  execFileSync('zip', ['-qrm', 'Cy Ho_15_assignsubmission_file_work.zip', 'inner'], { cwd: join(folder, 'class') });
  execFileSync('zip', ['-qr', '../class.zip', '.'], { cwd: join(folder, 'class') });
  const csvOf = (path) => {
    locklab(0, 'grade', 'expiry', path, '--csv', 'grades.csv');
    return readFileSync(join(folder, 'grades.csv'), 'utf8');
  };

  const page = await openPlayground('#teacher');
  await page.selectOption('#class-lab', 'expiry');
  await drop(page, 'class.zip', readFileSync(join(folder, 'class.zip')));
  const table = page.frameLocator('#class-result > iframe');
  await sees(table, 'main', '5 submissions, of which 2 earned full marks');
  await sees(table, 'th', MARKUP);
  assert.equal((await saved(page, '#class-result button')).text, csvOf('class.zip'));
  assert.deepEqual(await flaws(page), []);
  await table.locator('.lost a').first().click();
  await sees(page.frameLocator('.lost iframe'), 'h1', 'crashed');

  await choose(page, '#class-folder', [join(folder, 'class')]);
  await page.locator('.lost iframe').waitFor({ state: 'detached' });
  assert.equal((await saved(page, '#class-result button')).text, csvOf('class'));

  await drop(page, 'damaged.zip', Buffer.from('no zip'));
  await sees(page, '#notice', 'damaged.zip is damaged');
});

test("a teacher's lab goes from a file to a link, with its starter and no other file", async () => {
  const lab = {
    title: MARKUP,
    handout: `Read ${MARKUP}`,
    starter: 'start.lua',
    checks: [{ id: 'crash', points: 100, scenario: { faults: 'crash', clients: 2 }, holds: ['stuck'] }],
  };
  const teacher = await openPlayground('#teacher');
  await choose(teacher, '#own-lab', { 'week.json': JSON.stringify({ ...lab, checks: [] }) });
  await sees(teacher, '#notice', 'checks must be a list');
  await choose(teacher, '#own-lab', { 'week.json': JSON.stringify(lab), 'start.lua': '-- start here\n', 'answer.lua': '-- secret' });
  await sees(teacher, '#notice', 'in the list');

  const student = await openPlayground(await linkFrom(teacher, '#share-lab'));
  await sees(student, '#handout', `Read ${MARKUP}`);
  assert.match(await student.innerText('#summary'), /clients 2.*faults crash/s);
  assert.equal(await editorText(student), '-- start here\n');
  assert.ok(!await student.evaluate(() => JSON.stringify(localStorage).includes('secret')));
  await pass(student, solution('expiry'));
});
