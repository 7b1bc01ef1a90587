// All of a reader's work as one file, for another browser or machine.
import { Refusal } from './engine.js';
import { FORMAT, isDraft, isLab, isLevelWork, isObject } from './records.js';
import { addDraft, addLab, drafts, levels, ownLabs } from './store.js';
import { WORDS, filled } from './words.js';

const LARGEST_MIB = 16;

export const exportedWork = () => `${JSON.stringify({
  locklab: 'work',
  format: FORMAT,
  drafts: Object.fromEntries(drafts.entries()),
  levels: Object.fromEntries(levels.entries()),
  labs: Object.fromEntries(ownLabs.entries()),
}, null, 2)}\n`;

/** Its JSON, if it is an export. @param {File} file */
export async function workIn(file) {
  try {
    const work = file.size <= LARGEST_MIB << 20 && JSON.parse(await file.text());
    return isObject(work) && work.locklab === 'work' ? work : undefined;
  } catch {
    return undefined;
  }
}

/** @param {unknown} shelf @param {(value: unknown) => boolean} isValid */
const holdsOnly = (shelf, isValid) => isObject(shelf) && Object.values(shelf).every(isValid);

/**
 * Adds the file's work to this browser's, all of it or none. A level's text that it replaces becomes a draft.
 * @param {File} file
 * @returns {Promise<Words>} what was done
 */
export async function importWork(file) {
  const work = await workIn(file);
  if (work && work.format > FORMAT) throw new Refusal(filled(WORDS.laterFormat, file.name));
  if (!work || !holdsOnly(work.drafts, isDraft) || !holdsOnly(work.levels, isLevelWork) || !holdsOnly(work.labs, isLab)) {
    throw new Refusal(filled(WORDS.noExport, file.name, LARGEST_MIB));
  }
  Object.values(work.drafts).forEach(addDraft);
  const labIds = new Map(Object.entries(work.labs).map(([id, lab]) => [id, addLab(lab)]));
  const replaced = [];
  for (const [theirId, { source, best, points }] of Object.entries(work.levels)) {
    const id = labIds.get(theirId) ?? theirId;
    const own = levels.get(id);
    if (own && own.source !== source) replaced.push(addDraft({ name: id, source: own.source, settings: {} }).name);
    levels.set(id, { source, points: Math.max(points, own?.points ?? 0), best: Math.max(best, own?.best ?? 0) });
  }
  return replaced.length > 0 ? filled(WORDS.importedOver, replaced.join(', ')) : WORDS.imported;
}
