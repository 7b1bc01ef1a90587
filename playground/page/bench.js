// The editor, the scenario and the results beside them. The workbench and the levels each open their designs on it.
import { apiManual } from 'locklab:content';
import { fill, make, one, ownMarkup, saveFile } from './dom.js';
import { Editor } from './editor.js';
import { Refusal, ask, withDesign } from './engine.js';
import { Job } from './job.js';
import { shareLink } from './link.js';
import { Panel, mistakeAccount, unconfirmedNote } from './panel.js';
import { ScenarioForm } from './scenario.js';
import { chooseTab, chosenTab, showTab } from './tabs.js';
import { showVerdicts } from './verdicts.js';
import { WORDS } from './words.js';

/**
 * @typedef {import('./link.js').View} View
 * @typedef {{ onChange(draft: Draft): void, onSubmit(): void }} Owner
 */

const TYPING_PAUSE_MS = 500;

/** @type {Draft} */
let draft = { name: '', source: '', settings: {} };
/** @type {Owner | undefined} */
let owner;
let inspection = new AbortController();

const job = new Job(one('#job'));
const editor = new Editor(one('#editor'), { onEdit: () => change({ source: editor.text }), onSubmit: () => owner?.onSubmit() });
const form = new ScenarioForm((settings) => change({ settings }));

/** A review tries every fault and property. @param {Draft} draft */
const reviewed = ({ name, source, settings }) => ({
  name, source, settings: Object.fromEntries(Object.entries(settings).filter(([key]) => key !== 'faults' && key !== 'property')),
});
/** @param {Draft} draft */
const question = ({ source, settings }) => [source, Object.entries(settings).sort()];

const panels = {
  verdicts: new Panel('verdicts', question, markLines),
  review: new Panel('review', (it) => question(reviewed(it)), markLines),
  play: new Panel('play', question, markLines),
  marks: new Panel('marks', ({ source }) => source, markLines),
};
const shownPanel = () => Object.values(panels).find(({ id }) => id === chosenTab());

function markLines() {
  const panel = shownPanel();
  editor.mark(panel && !panel.isStale ? panel.lines : {});
}

/** @param {Mistake} [mistake] */
export function showMistake(mistake) {
  editor.showMistake(mistake);
  fill(one('#mistake'), mistake?.text);
}

/** @param {number} delay */
function inspectAfter(delay) {
  inspection.abort();
  inspection = new AbortController();
  const { signal } = inspection;
  setTimeout(async () => {
    const { asked, files } = withDesign(draft);
    try {
      form.showWhole((await ask({ command: 'inspect', ...asked }, { files, signal })).settings);
    } catch (error) {
      if (error instanceof Refusal) showMistake(error.mistake);
      else if (!signal.aborted) throw error;
    }
  }, delay);
}

function comparePanels() {
  for (const panel of Object.values(panels)) panel.compare(draft);
}

/** @param {Partial<Draft>} changes */
function change(changes) {
  draft = { ...draft, ...changes };
  owner?.onChange(draft);
  comparePanels();
  // The editor takes no change while it tells of one.
  queueMicrotask(() => {
    markLines();
    showMistake();
  });
  inspectAfter(TYPING_PAUSE_MS);
}

export const currentDraft = () => draft;

/** @param {string} name */
export function rename(name) { draft = { ...draft, name }; }

/** @param {string} source */
export const replaceText = (source) => editor.replace(source);

/** @param {Settings} settings */
export function setScenario(settings) {
  form.open(settings);
  change({ settings });
}

/** @param {Draft} opened @param {Owner} by */
export function openDraft(opened, by) {
  job.drop();
  editor.open(opened.source);
  draft = { ...opened, source: editor.text };
  owner = by;
  form.open(draft.settings);
  for (const panel of Object.values(panels)) panel.clear();
  comparePanels();
  showMistake();
  inspectAfter(0);
}

/**
 * Fills a tab with what the engine makes of the draft as it is now.
 * @param {keyof typeof panels} id
 * @param {View | undefined} view
 * @param {(panel: Panel, options: { signal: AbortSignal, onNotice(notice: Notice): void }) => Promise<void>} work
 */
export function runIn(id, view, work) {
  const panel = panels[id];
  /** @type {Verdict[]} */
  const settled = [];
  /** @param {Words} preface */
  const showSettled = (preface) => showVerdicts(panel, { verdicts: settled, facts: [], caveats: [] }, make('p', { className: 'partial' }, preface));
  /** @param {Notice} notice */
  const onNotice = (notice) => {
    if (notice.progress) job.show(notice.progress);
    if (notice.settled && settled.push(notice.settled) === 1) showSettled(WORDS.stillSearching);
  };
  return job.run(async (signal) => {
    signal.addEventListener('abort', () => signal.reason === 'dropped' && panel.clear());
    panel.begin(draft, view);
    comparePanels();
    try {
      await work(panel, { signal, onNotice });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      panel.show(mistakeAccount(error.mistake));
      if (!panel.isStale && error.mistake.line > 0) showMistake(error.mistake);
    }
  }, () => showSettled(WORDS.stopped));
}

/**
 * Runs the search of a view, and shows its tab.
 * @param {View} view
 */
export function show(view, reveal = showTab) {
  const { command, seed, trace = '' } = view;
  const id = ({ review: /** @type {const} */ ('review'), explore: /** @type {const} */ ('play') })[command] ?? 'verdicts';
  const { asked, files } = withDesign(command === 'review' ? reviewed(draft) : draft);
  reveal(id);
  return runIn(id, { ...view }, async (panel, options) => {
    const answer = await ask({ command, seed, trace: 'run.json', ...asked }, { files: { 'run.json': trace, ...files }, ...options });
    if (answer.verdicts) showVerdicts(panel, answer);
    else panel.show(panel.frame(answer.page, WORDS[id]), command === 'report' && unconfirmedNote(trace));
  });
}

/** A link leaves out a result that is stale, since its step would be of another run. */
function share() {
  const panel = shownPanel() ?? panels.verdicts;
  return shareLink({ draft, view: panel.isStale ? undefined : panel.view });
}

export const download = () => saveFile(`${draft.name}.lua`, draft.source);

/** @type {Record<string, () => unknown>} */
const ACTIONS = {
  check: () => show({ command: 'check' }),
  test: () => show({ command: 'test', seed: crypto.getRandomValues(new Uint32Array(1))[0] }),
  review: () => show({ command: 'review' }),
  explore: () => show({ command: 'explore' }),
  scenario: () => showTab('scenario'),
  api: () => showTab('api'),
  defaults: () => setScenario({}),
  download,
  share,
};

one('#bench').addEventListener('click', ({ target }) => {
  const action = /** @type {Element} */ (target).closest('[data-action]')?.getAttribute('data-action');
  if (action) ACTIONS[action]?.();
});
addEventListener('tabchosen', markLines);
fill(one('#api .padded'), ...ownMarkup(apiManual));
chooseTab('verdicts');
