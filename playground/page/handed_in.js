// What a teacher chooses or drops, as the files and paths that `locklab grade` would be given.
import { Refusal } from './engine.js';
import { WORDS, filled } from './words.js';

/** @typedef {{ paths: string[], files: Files }} HandedIn */

const LARGEST_MIB = 512;
const MOST_FILES = 100_000;

/** @param {[string, File | null][]} entries @returns {HandedIn} */
function gathered(entries) {
  // Inside a folder the engine looks only at the names of other files, so a video need not be copied.
  const files = entries.map(([path, file]) => /** @type {const} */ ([path, file && path.includes('/') && !/\.(lua|txt|zip)$/i.test(path) ? '' : file]));
  const bytes = files.reduce((sum, [, file]) => sum + (file ? file.size : 0), 0);
  if (bytes > LARGEST_MIB * 2 ** 20 || files.length > MOST_FILES) throw new Refusal(filled(WORDS.classTooLarge, LARGEST_MIB, MOST_FILES));
  return { paths: [...new Set(files.map(([path]) => path.split('/')[0]))], files: Object.fromEntries(files) };
}

/** @param {File[]} chosen */
export const fromChosen = (chosen) => gathered(chosen.map((file) => [file.webkitRelativePath || file.name, file]));

/** @param {FileSystemEntry} entry @param {[string, File | null][]} found */
async function walk(entry, found) {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    found.push([path, await new Promise((resolve, reject) => { /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject); })]);
    return;
  }
  found.push([path, null]);
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  while (found.length <= MOST_FILES) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => { reader.readEntries(resolve, reject); });
    if (batch.length === 0) return;
    for (const inner of batch) await walk(inner, found);
  }
}

/** It must be called while the drop is told of. @param {DataTransfer} dropped */
export async function fromDropped(dropped) {
  const entries = [...dropped.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return fromChosen([...dropped.files]);
  /** @type {[string, File | null][]} */
  const found = [];
  try {
    for (const entry of entries) await walk(entry, found);
  } catch {
    throw new Refusal(WORDS.cannotReadFolder);
  }
  return gathered(found);
}
