// The list of levels, with the reader's progress.
import { catalogue } from 'locklab:content';
import { chooseFiles, fill, make, one, saveFile } from './dom.js';
import { exportedWork, importWork } from './export.js';
import { labList, levelAddress } from './labs.js';
import { attempt, notify } from './notice.js';
import { levels } from './store.js';
import { showView } from './views.js';
import { WORDS, filled } from './words.js';

/** @param {string} id */
function isPassed(id) {
  const work = levels.get(id);
  return work !== undefined && work.best >= work.points;
}

export function openCourse() {
  const list = labList();
  const next = list.find(({ id }) => !isPassed(id));
  fill(one('#levels'), ...list.map(({ id, title }, number) => {
    const work = levels.get(id);
    return make('li', {}, make('a', { href: levelAddress(id), className: id === next?.id ? 'next' : '' },
      make('small', {}, number < catalogue.labs.length ? filled(WORDS.labNumber, number) : WORDS.teachersLab), make('b', {}, title),
      make('span', { className: isPassed(id) ? 'holds' : '' },
        isPassed(id) && '✓ ', work ? (work.best > 0 && `${work.best} / ${work.points}`) || WORDS.begun : WORDS[id === next?.id ? 'startHere' : 'notBegun'])));
  }));
  fill(one('#progress'), filled(WORDS.levelsPassed, list.filter(({ id }) => isPassed(id)).length, list.length));
  showView('course');
}

/** @param {File} file */
export async function importAndShow(file) {
  const done = await importWork(file);
  history.replaceState(null, '', '#course');
  openCourse();
  notify(done);
}

one('#export').addEventListener('click', () => saveFile('locklab-work.json', exportedWork()));
one('#import').addEventListener('click', () => attempt(async () => {
  for (const file of await chooseFiles({ accept: '.json' })) await importAndShow(file);
}));
