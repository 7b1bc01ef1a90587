// Keeps the reader's work in the browser. Each piece has a key of its own, so that two tabs do not undo each other,
// and the key has the format, so that a version of the page never writes over what it cannot read.
import { notify } from './notice.js';
import { FORMAT, isDraft, isLab, isLevelWork, isObject, isSame, safeName } from './records.js';
import { WORDS } from './words.js';

/** What the browser has refused to keep. @type {Map<string, string>} */
const unkept = new Map();

addEventListener('beforeunload', (event) => {
  if ([...unkept.keys()].some((key) => !key.startsWith(`locklab/${FORMAT}/choices/`))) event.preventDefault();
});

/** A browser that blocks storage throws at the very name. */
function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

/** @template T */
class Shelf {
  /** @param {string} kind @param {(value: unknown) => value is T} isValid */
  constructor(kind, isValid) {
    this.prefix = `locklab/${FORMAT}/${kind}/`;
    this.isValid = isValid;
  }

  /** @param {string} id @returns {T | undefined} */
  get(id) {
    try {
      const value = JSON.parse(unkept.get(this.prefix + id) ?? storage()?.getItem(this.prefix + id) ?? 'null');
      return this.isValid(value) ? value : undefined;
    } catch {
      return undefined;
    }
  }

  /** @param {string} id @param {T} value */
  set(id, value) {
    const [key, text] = [this.prefix + id, JSON.stringify(value)];
    try {
      localStorage.setItem(key, text);
      unkept.delete(key);
    } catch {
      unkept.set(key, text);
      notify(WORDS.cannotStore);
    }
  }

  /** @param {string} id */
  remove(id) {
    unkept.delete(this.prefix + id);
    storage()?.removeItem(this.prefix + id);
  }

  /** @returns {[string, T][]} */
  entries() {
    const keys = new Set([...Object.keys(storage() ?? {}), ...unkept.keys()]);
    const ids = [...keys].filter((key) => key.startsWith(this.prefix)).map((key) => key.slice(this.prefix.length));
    return ids.sort().flatMap((id) => {
      const value = this.get(id);
      return value === undefined ? [] : [/** @type {[string, T]} */ ([id, value])];
    });
  }

  /** The name, or else the name and a number, under which nothing is kept. @param {string} name */
  freeId(name) {
    const stem = [...name].slice(0, 50).join('');
    let id = name;
    for (let number = 2; this.get(id) !== undefined; number += 1) id = `${stem}-${number}`;
    return id;
  }

  /** @param {(id: string) => void} listener is told what another tab has changed */
  watch(listener) {
    addEventListener('storage', ({ key }) => key?.startsWith(this.prefix) && listener(key.slice(this.prefix.length)));
  }
}

export const drafts = new Shelf('drafts', isDraft);
export const levels = new Shelf('levels', isLevelWork);
export const ownLabs = new Shelf('labs', isLab);
/** The language, and what the workbench had open. */
export const choices = new Shelf('choices', isObject);

/**
 * Keeps it under a name that is free, unless the same text is kept already, and gives it as it is kept.
 * @param {Draft} draft
 */
export function addDraft(draft) {
  const same = drafts.entries().find(([, kept]) => kept.source === draft.source);
  if (same) return same[1];
  const name = drafts.freeId(safeName(draft.name));
  drafts.set(name, { ...draft, name });
  return { ...draft, name };
}

/**
 * The same for a teacher's lab. It gives its id, which no built-in lab has.
 * @param {LabFiles} lab
 */
export function addLab(lab) {
  const id = ownLabs.entries().find(([, kept]) => isSame(kept, lab))?.[0] ?? ownLabs.freeId(`own-${safeName(lab.lab.replace(/\.json$/i, ''))}`);
  ownLabs.set(id, lab);
  return id;
}
