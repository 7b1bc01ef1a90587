// One lab on the bench: its handout, the student's text, and its marks.
import { handouts } from 'locklab:content';
import { currentDraft, download, openDraft, replaceText, runIn, setScenario, show, showMistake } from './bench.js';
import { button, fill, make, one } from './dom.js';
import { ask } from './engine.js';
import { showHandout } from './handout.js';
import { findLab, labList, levelAddress } from './labs.js';
import { showMarks } from './marks.js';
import { notify } from './notice.js';
import { safeName } from './records.js';
import { addDraft, levels } from './store.js';
import { chooseTab, showTab } from './tabs.js';
import { showView, shownView } from './views.js';
import { WORDS, filled } from './words.js';
import { leaveWorkbench, readDesign } from './workbench.js';

/** @type {import('./labs.js').Lab} */
let lab;

/** @param {import('./labs.js').Lab} of @param {Partial<import('./records.js').LevelWork>} changes */
const keep = ({ id, info }, changes) => levels.set(id, { source: info.starter, best: 0, ...levels.get(id), points: info.points, ...changes });

function congratulation() {
  const list = labList();
  const next = list[list.findIndex(({ id }) => id === lab.id) + 1];
  return make('div', { className: 'passed' }, make('p', {}, WORDS.passed, Object.hasOwn(handouts, lab.id) && WORDS.thinkOn), button(WORDS.handIn, download),
    button(next ? WORDS.nextLevel : WORDS.course, () => location.assign(next ? levelAddress(next.id) : '#course'), 'primary'));
}

function grade() {
  const { name, source } = currentDraft();
  const graded = lab;
  showTab('marks');
  return runIn('marks', undefined, async (panel, options) => {
    const submission = { file: `${name}.lua`, source: [...new TextEncoder().encode(source)] };
    /** @type {Marks} */
    const marks = await ask({ command: 'grade', lab: graded.lab, submission, pages: true }, { files: graded.files, ...options });
    keep(graded, { best: Math.max(marks.score, levels.get(graded.id)?.best ?? 0) });
    showMarks(panel, graded.info, marks, congratulation);
    const mistaken = marks.lines.find((line) => line.mistake_line > 0);
    if (mistaken && !panel.isStale) showMistake({ text: mistaken.reason, line: mistaken.mistake_line });
  });
}

function putOnBench() {
  const draft = {
    name: safeName(lab.info.name),
    source: levels.get(lab.id)?.source ?? lab.info.starter,
    settings: Object.hasOwn(handouts, lab.id) ? handouts[lab.id].settings : lab.info.settings,
  };
  const { id } = lab;
  openDraft(draft, {
    onChange: ({ source }) => source !== (levels.get(id)?.source ?? lab.info.starter) && keep(lab, { source }),
    onSubmit: grade,
  });
}

/** @param {string} id */
export async function openLevel(id) {
  lab = await findLab(id);
  leaveWorkbench();
  showView('level');
  fill(one('#level-title'), lab.info.title);
  showHandout(lab);
  putOnBench();
  chooseTab('verdicts');
}

/** What the student had written goes to the workbench. @param {string} source */
function replaceWork(source) {
  const draft = currentDraft();
  if (draft.source !== source && draft.source !== lab.info.starter) notify(filled(WORDS.keptAsDraft, addDraft(draft).name));
  replaceText(source);
}

/** @param {File} file */
export const openIntoLevel = async (file) => replaceWork(await readDesign(file));

one('#start-again').addEventListener('click', () => replaceWork(lab.info.starter));
one('#bench').addEventListener('click', ({ target }) => {
  const { action, settings } = /** @type {HTMLElement} */ (target).closest('button')?.dataset ?? {};
  if (action === 'grade') grade();
  if (!settings) return;
  setScenario(JSON.parse(settings));
  show({ command: 'check' });
});
levels.watch((id) => {
  if (shownView() === 'level' && id === lab.id && levels.get(id)?.source !== currentDraft().source) putOnBench();
});
