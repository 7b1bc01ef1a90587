// The engine that the page has, against the program: the same verdicts, counts of states, traces and marks.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { builtEngine } from '../../playground/bundle/built_engine.js';
import { ROOT, projectFile } from '../../playground/bundle/project.js';

const ask = await builtEngine(join(ROOT, 'build-playground'));
const { answer: catalogue } = await ask({ command: 'catalogue' });
const folder = mkdtempSync(join(tmpdir(), 'locklab-parity-'));
after(() => rmSync(folder, { recursive: true }));

const filesIn = (path) => readdirSync(join(ROOT, path)).map((name) => [name, projectFile(`${path}/${name}`)]);

function native(words, files) {
  const cwd = mkdtempSync(join(folder, 'question-'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  return new Promise((resolve) => {
    execFile(join(ROOT, 'build/locklab'), [...words, '--json', '--jobs', '1'], { cwd }, (_, stdout, stderr) => {
      const saved = join(cwd, 'run.json');
      resolve({ stdout, stderr, trace: existsSync(saved) ? readFileSync(saved, 'utf8') : undefined });
    });
  });
}

/** How long it took, and how large a pointer is, may differ. */
const comparable = (json) => JSON.parse(json, (key, value) => (key === 'seconds' || key === 'bytes' ? undefined : value));

async function compareSearch(command, design, source, settings, more = {}) {
  const files = { [design]: source };
  const flags = Object.entries({ ...settings, ...more, ...command !== 'review' && { trace: 'run.json' } }).map(([name, value]) => `--${name}=${value}`);
  const [{ stdout, stderr, trace }, { answer, error }] = await Promise.all([native([command, design, ...flags], files), ask({ command, design, settings, ...more }, files)]);
  if (error) return assert.equal(`locklab: ${error.text.en}`, /^locklab: .*/m.exec(stderr)?.[0]);
  assert.deepEqual(comparable(JSON.stringify(answer.result)), comparable(stdout));
  return assert.equal(answer.verdicts?.find((it) => it.trace)?.trace, trace);
}

async function compareMarks(lab, source) {
  const submission = { file: 'lock.lua', source: [...Buffer.from(source)] };
  const [{ stdout }, { answer: { sheet } }] = await Promise.all([native(['grade', lab, 'lock.lua'], { 'lock.lua': source }), ask({ command: 'grade', lab, submission })]);
  const { answer } = await ask({ command: 'gradebook', lab, submissions: [{ ...submission, sheet }] });
  assert.deepEqual(answer.result, JSON.parse(stdout));
}

const designs = catalogue.groups.flatMap((group) => group.designs);
for (const [seed, { name, source, settings }] of designs.entries()) {
  test(`check ${name}`, () => compareSearch('check', `${name}.lua`, source, { clients: '2', ...settings }));
  test(`test ${name}`, () => compareSearch('test', `${name}.lua`, source, { faults: 'all', property: 'double-hold,oversell,foreign-release' }, { seed, runs: 100 }));
}

for (const [name, source] of [...filesIn('tests/sim/cases'), ...filesIn('tests/playground/designs')]) {
  for (const [, flags, results] of source.matchAll(/^-- expect: (.*)\|(.*)$/gm)) {
    const settings = Object.fromEntries([...flags.matchAll(/--(\S+) (\S+)/g)].map(([, flag, value]) => [flag, value]));
    settings.property = [...results.matchAll(/(\S+)=/g)].map(([, property]) => property).join(',');
    test(`case ${name} ${flags}`, () => compareSearch('check', name, source, settings));
  }
}

for (const { name, starter } of catalogue.labs) {
  test(`the starter of ${name}`, () => compareMarks(name, starter));
  test(`the solution of ${name}`, () => compareMarks(name, projectFile(`course/solutions/${name}.lua`)));
}

for (const [name, source] of filesIn('tests/sim/studies/marks')) {
  for (const [, lab] of source.matchAll(/^-- marks: (\S+)/gm)) test(`marks of ${name} for ${lab}`, () => compareMarks(lab, source));
}

const tokenLock = designs.find(({ name }) => name === 'token-lua').source;
test('any number of clients', () => compareSearch('check', 'a.lua', tokenLock, { clients: 'any', faults: 'crash' }));
test('a review', () => compareSearch('review', 'a.lua', tokenLock, { clients: '2', faults: 'crash,pause' }));
test('a random search for a loop', () => compareSearch('test', 'a.lua', catalogue.labs[1].starter, { faults: 'crash' }, { seed: 2 ** 32 - 1, runs: 300 }));

for (const [what, code] of Object.entries({
  'an endless loop': 'while true do end',
  'an endless script': 'redis.call("EVAL", "while true do end", 0)',
  'a string that doubles': 'local s = "x" while true do s = s .. s end',
  'endless recursion': 'local function f() return 1 + f() end f()',
  'recursion through C': 'local function f() return (("x"):gsub(".", f)) end f()',
  'a string of 4 GiB': 'string.rep("x", 1 << 32)',
  'a mistake in a script': 'redis.call("EVAL", "return nil + 1", 0)',
})) {
  test(what, () => compareSearch('check', 'a.lua', `function acquire() ${code} end function release() end`, { faults: 'none' }));
}
