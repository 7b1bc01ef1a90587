// The reader's own locks, and those of the catalogue. A design that is opened is kept from its first edit on,
// under a name that is free, so that nothing is ever written over.
import { catalogue } from 'locklab:content';
import { currentDraft, openDraft, rename, show } from './bench.js';
import { button, fill, make, one } from './dom.js';
import { ask } from './engine.js';
import { language, worded } from './language.js';
import { isDraft, isSame, safeName } from './records.js';
import { choices, drafts } from './store.js';
import { chooseTab } from './tabs.js';
import { showView } from './views.js';
import { WORDS, filled } from './words.js';

const picker = /** @type {HTMLSelectElement} */ (one('#designs'));
const builtIn = new Map(catalogue.groups.flatMap(({ designs }) => designs).map((design) => [design.name, design]));

/** @param {string} name @param {Settings} [settings] @returns {Draft} */
function fromCatalogue(name, settings) {
  const { source = '', settings: ofLesson = {} } = builtIn.get(name) ?? {};
  return { name, source, settings: settings ?? ofLesson };
}

/** What a first visit shows, each with the thing to try next. */
const TOUR = [
  { draft: fromCatalogue('token-lua', { faults: 'slow-work', clients: '2' }), ...WORDS.tour[0] },
  { draft: fromCatalogue('watchdog', { faults: 'slow-work', clients: '2' }), ...WORDS.tour[1] },
  { draft: fromCatalogue('watchdog', { faults: 'pause', clients: '2' }), ...WORDS.tour[2] },
];

/** Whether the design on the bench is among the stored drafts. */
let isKept = false;
let openedSource = '';
let isOnBench = false;

function drawPicker() {
  const { name, source } = currentDraft();
  /** @param {Words} label @param {HTMLOptionElement[]} options */
  const group = (label, options) => options.length > 0 && worded(make('optgroup', {}, ...options), 'label', label);
  const chosen = isKept ? `mine/${name}` : `${builtIn.get(name)?.source === source ? 'catalogue' : 'opened'}/${name}`;
  fill(picker, chosen.startsWith('opened/') && new Option(name, chosen),
    group(WORDS.myLocks, drafts.entries().map(([id]) => new Option(id, `mine/${id}`))),
    ...catalogue.groups.map(({ title, designs }) => group(title,
      designs.map((design) => new Option(`${design.name} · ${design.title[language()]}`, `catalogue/${design.name}`)))));
  picker.value = chosen;
  one('#delete').hidden = !isKept;
}

function drawTip() {
  const place = TOUR.findIndex(({ draft }) => isSame(draft, currentDraft()));
  const next = () => (TOUR[place + 1] ? choose(TOUR[place + 1].draft) : location.assign('#course'));
  fill(one('#tip'), ...place < 0 ? [] : [make('p', {}, TOUR[place].text), button(TOUR[place].action, next, 'primary')]);
}

/** What a reload, or the way back from the course, opens. */
function remember() {
  choices.set('workbench', isKept ? { kept: currentDraft().name } : { draft: currentDraft() });
  history.replaceState(null, '', '#workbench');
}

/** @param {Draft} draft */
function onChange(draft) {
  if (!isKept && draft.source !== openedSource) {
    rename(drafts.freeId(builtIn.has(draft.name) ? `my-${draft.name}` : draft.name));
    isKept = true;
  }
  if (isKept) drafts.set(currentDraft().name, currentDraft());
  remember();
  drawPicker();
  drawTip();
}

const OWNER = { onChange, onSubmit: () => show({ command: 'check' }) };

/** @param {Draft} draft */
function put(draft, kept = false) {
  showView('workbench');
  openDraft(draft, OWNER);
  [isKept, isOnBench, openedSource] = [kept, true, currentDraft().source];
  chooseTab('verdicts');
  drawPicker();
  drawTip();
}

/** A built-in design is checked at once, to show what its lesson is about. @param {Draft} draft */
function choose(draft, kept = false) {
  put(draft, kept);
  remember();
  if (!kept) show({ command: 'check' }, chooseTab);
}

export function leaveWorkbench() { isOnBench = false; }

export function openWorkbench() {
  if (isOnBench) {
    showView('workbench');
    return drawPicker();
  }
  const last = choices.get('workbench');
  const kept = drafts.get(String(last?.kept));
  const draft = kept ?? (isDraft(last?.draft) ? last.draft : TOUR[0].draft);
  put(draft, Boolean(kept));
  return TOUR.some((it) => isSame(it.draft, draft)) && show({ command: 'check' }, chooseTab);
}

/** @param {Draft} draft @param {import('./link.js').View} [view] */
export function openLinked(draft, view) {
  put(draft);
  if (view) show(view, chooseTab);
}

/** @param {File} file @returns {Promise<string>} */
export const readDesign = async (file) => (await ask({ command: 'read', design: `./${file.name}` }, { files: { [file.name]: file } })).source;

/** @param {File} file */
export async function openDesignFile(file) {
  put({ name: safeName(file.name.replace(/(\.lua)?(\.txt)?$/i, '')), source: await readDesign(file), settings: {} });
  remember();
}

/** @param {File} file */
export async function openTraceFile(file) {
  const { name, source, settings } = await ask({ command: 'report', trace: file.name }, { files: { [file.name]: file } });
  put({ name: safeName(name), source, settings });
  remember();
  await show({ command: 'report', trace: await file.text() });
}

picker.addEventListener('change', () => {
  const [, shelf, name] = /^(\w+)\/(.*)$/s.exec(picker.value) ?? [];
  const kept = shelf === 'mine' ? drafts.get(name) : undefined;
  choose(kept ?? fromCatalogue(name), Boolean(kept));
});
one('#delete').addEventListener('click', () => {
  const { name } = currentDraft();
  if (!confirm(filled(WORDS.reallyDelete, name)[language()])) return;
  drafts.remove(name);
  choose(TOUR[0].draft);
});
drafts.watch((id) => {
  const changed = drafts.get(id);
  if (isOnBench && isKept && changed && id === currentDraft().name) openDraft(changed, OWNER);
});
addEventListener('languagechosen', () => isOnBench && drawPicker());
