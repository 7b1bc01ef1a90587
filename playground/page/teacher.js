// Marks a class, on as many workers as the machine has cores.
import { button, chooseFiles, fill, make, one, saveFile } from './dom.js';
import { Refusal, ask } from './engine.js';
import { frame } from './frame.js';
import { fromChosen } from './handed_in.js';
import { Job } from './job.js';
import { adoptLabFiles, findLab, labList, levelAddress } from './labs.js';
import { language } from './language.js';
import { shareLink } from './link.js';
import { attempt, notify } from './notice.js';
import { ownLabs } from './store.js';
import { showView } from './views.js';
import { WORDS } from './words.js';

/** @typedef {import('./labs.js').Lab} Lab */

const MOST_WORKERS = 8;
// Every limit of grading is a count, but for this last resort. No lock comes near it.
const MOST_SECONDS = 180;

const picker = /** @type {HTMLSelectElement} */ (one('#class-lab'));
const result = one('#class-result');
const job = new Job(one('#class-job'));

/** @type {import('./handed_in.js').HandedIn | undefined} */
let handedIn;

function drawPicker(chosen = picker.value) {
  fill(picker, ...labList().map(({ id, title }) => new Option(`${id} · ${title[language()]}`, id)));
  if (chosen) picker.value = chosen;
  one('#share-lab').hidden = !ownLabs.get(picker.value);
}

/**
 * A submission whose worker fails gets no sheet, and costs the others nothing.
 * @param {Lab} lab @param {Submission} submission @param {AbortSignal} signal
 */
async function addSheet({ lab, files }, submission, signal) {
  const overdue = new AbortController();
  // Ticks are counted, so that time in which the machine sleeps is not.
  let seconds = 0;
  const clock = setInterval(() => ++seconds > MOST_SECONDS && overdue.abort(), 1000);
  try {
    submission.sheet = (await ask({ command: 'grade', lab, submission }, { files, signal: AbortSignal.any([signal, overdue.signal]) })).sheet;
  } catch (error) {
    signal.throwIfAborted();
    if (!overdue.signal.aborted && !(error instanceof Refusal && error.isFailure)) throw error;
  } finally {
    clearInterval(clock);
  }
}

/** @param {Lab} lab @param {Submission[]} submissions @param {AbortSignal} signal */
async function showGradebook({ lab, files, info }, submissions, signal) {
  const sheets = submissions.map((submission) => ({ ...submission, source: [] }));
  const request = { command: 'gradebook', lab, submissions: sheets };
  const { page, links } = await ask(request, { files, signal });
  const lost = make('div', { className: 'lost' });
  /** @param {string} address */
  const showLoss = (address) => attempt(() => job.run(async (stop) => {
    const [number, check] = links[address];
    const { lines } = await ask({ command: 'grade', lab, submission: submissions[number], pages: true }, { files, signal: stop });
    fill(lost, frame(lines[check].page, { title: WORDS.counterexample, onLink: () => lost.replaceChildren() }));
    lost.scrollIntoView({ block: 'nearest' });
  }, () => {}));
  const saveCsv = () => attempt(async () => saveFile(`${info.name}-grades.csv`, (await ask(request, { files })).csv));
  fill(result, make('p', {}, button(WORDS.saveCsv, saveCsv, 'primary')), lost, frame(page, { title: WORDS.classTable, onLink: showLoss }));
}

/** @param {import('./handed_in.js').HandedIn | undefined} [given] */
export function gradeClass(given = handedIn) {
  if (!given?.paths.length) return undefined;
  handedIn = given;
  result.replaceChildren();
  return job.run(async (signal) => {
    const lab = await findLab(picker.value);
    /** @type {{ submissions: Submission[] }} */
    const { submissions } = await ask({ command: 'class', lab: lab.lab, paths: given.paths }, { files: { ...given.files, ...lab.files }, signal });
    const waiting = submissions.filter(({ sheet }) => !sheet).reverse();
    let done = submissions.length - waiting.length;
    await Promise.all(Array.from({ length: Math.min(navigator.hardwareConcurrency || 2, MOST_WORKERS) }, async () => {
      for (let next = waiting.pop(); next; next = waiting.pop()) {
        await addSheet(lab, next, signal).catch((error) => {
          waiting.length = 0;
          throw error;
        });
        job.show({ unit: 'submissions', done: ++done, total: submissions.length });
      }
    }));
    await showGradebook(lab, submissions, signal);
  }, () => fill(result, make('p', {}, WORDS.gradingStopped)));
}

export function openTeacher() {
  drawPicker();
  showView('teacher');
}

/** @param {string} id */
function chooseLab(id) {
  drawPicker(id);
  return gradeClass();
}

/** @param {File[]} files */
export async function openOwnLab(files) {
  const id = await adoptLabFiles(files);
  notify(WORDS.labAdded, ' ', make('a', { href: levelAddress(id) }, WORDS.tryLab));
  await chooseLab(id);
}

picker.addEventListener('change', () => attempt(() => chooseLab(picker.value)));
one('#class-files').addEventListener('click', () => attempt(async () => gradeClass(fromChosen(await chooseFiles({ multiple: true })))));
one('#class-folder').addEventListener('click', () => attempt(async () => gradeClass(fromChosen(await chooseFiles({ webkitdirectory: true })))));
one('#share-lab').addEventListener('click', () => {
  const lab = ownLabs.get(picker.value);
  if (lab) shareLink({ lab });
});
addEventListener('languagechosen', () => drawPicker());
