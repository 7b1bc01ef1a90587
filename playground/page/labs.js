// The labs that the page knows: those of the course, and those that a teacher has given it.
import { catalogue } from 'locklab:content';
import { Refusal, ask } from './engine.js';
import { addLab, ownLabs } from './store.js';
import { WORDS, filled } from './words.js';

/** @typedef {LabFiles & { id: string, info: LabInfo }} Lab */

export const LEVEL_MARK = '#level-';

/** @param {string} id */
export const levelAddress = (id) => LEVEL_MARK + encodeURIComponent(id);

/** @param {LabFiles} lab @returns {Promise<LabInfo>} */
const infoOn = ({ lab, files }) => ask({ command: 'lab', lab }, { files });

/** For the list, which cannot wait for the engine. @param {LabFiles} lab @returns {Words} */
function titleOf({ lab, files }) {
  try {
    const { title = lab } = JSON.parse(files[lab]);
    return { en: String(title.en ?? title.zh ?? title), zh: String(title.zh ?? title.en ?? title) };
  } catch {
    return { en: lab, zh: lab };
  }
}

/** In the order of the course. @returns {{ id: string, title: Words }[]} */
export const labList = () => [
  ...catalogue.labs.map(({ name, title }) => ({ id: name, title })),
  ...ownLabs.entries().map(([id, own]) => ({ id, title: titleOf(own) })),
];

/** @param {string} id @returns {Promise<Lab>} */
export async function findLab(id) {
  const info = catalogue.labs.find(({ name }) => name === id);
  if (info) return { id, info, lab: id, files: {} };
  const own = ownLabs.get(id);
  if (!own) throw new Refusal(filled(WORDS.noSuchLab, id));
  return { id, info: await infoOn(own), ...own };
}

/** It is kept only if it is sound, and gives its id. @param {LabFiles} lab */
export async function adoptLab(lab) {
  await infoOn(lab);
  return addLab(lab);
}

/** The same for a lab's .json file, with the starter that it may name. @param {File[]} chosen */
export async function adoptLabFiles(chosen) {
  const lab = chosen.find(({ name }) => /\.json$/i.test(name))?.name;
  if (!lab) throw new Refusal(WORDS.labIsJson);
  const own = chosen.filter(({ name }) => name === lab || /\.lua$/i.test(name));
  const { starter } = await ask({ command: 'lab', lab }, { files: Object.fromEntries(own.map((file) => [file.name, file])) });
  // Any other file may be a solution, which must not get into a link.
  const text = await /** @type {File} */ (own.find(({ name }) => name === lab)).text();
  const named = JSON.parse(text).starter;
  return addLab({ lab, files: { [lab]: text, ...own.some(({ name }) => name === named) && { [named]: starter } } });
}
