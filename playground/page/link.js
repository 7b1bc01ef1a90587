// A link has all that it shows in its fragment, which a browser sends to no server.
import { make } from './dom.js';
import { Refusal } from './engine.js';
import { worded } from './language.js';
import { notify } from './notice.js';
import { deflated, fromBase64, inflated, toBase64Url } from './packing.js';
import { FORMAT, isDraft, isLab, isObject } from './records.js';
import { WORDS, filled } from './words.js';

/**
 * What stands beside the editor: the search that gave it, and the reader's place in it.
 * @typedef {{ command: string, property?: string, place?: string, seed?: number, trace?: string }} View
 * @typedef {{ draft: Draft, view?: View } | { lab: LabFiles }} Linked
 */

export const LINK_MARK = '#link-';
const LARGEST = 4 << 20;

/** @param {unknown} view @returns {view is View} */
const isView = (view) => isObject(view) && ['check', 'test', 'review', 'explore', 'report'].includes(view.command) &&
  [view.property, view.place, view.trace].every((it) => it === undefined || typeof it === 'string') &&
  (view.command !== 'test' || (Number.isSafeInteger(view.seed) && view.seed >= 0));

/** Shows it too, since a page from a disk may not be let to use the clipboard. @param {Linked} linked */
export async function shareLink(linked) {
  const value = location.href.split('#')[0] + LINK_MARK + toBase64Url(await deflated(JSON.stringify({ format: FORMAT, ...linked })));
  const isCopied = await navigator.clipboard?.writeText(value).then(() => true, () => false);
  const field = worded(make('input', { id: 'link', readOnly: true, value }), 'aria-label', WORDS.link);
  notify(isCopied ? WORDS.linkCopied : WORDS.copyThisLink, location.protocol === 'file:' && WORDS.linkIsLocal, field);
  field.select();
}

/** @param {string} fragment @returns {Promise<Linked>} */
export async function followLink(fragment) {
  let linked;
  try {
    linked = JSON.parse(new TextDecoder().decode(await inflated(fromBase64(fragment.slice(LINK_MARK.length)), LARGEST)));
  } catch {
    throw new Refusal(WORDS.brokenLink);
  }
  if (linked?.format > FORMAT) throw new Refusal(filled(WORDS.laterFormat, WORDS.link));
  if (isLab(linked?.lab)) return { lab: linked.lab };
  if (!isDraft(linked?.draft)) throw new Refusal(WORDS.brokenLink);
  return { draft: linked.draft, view: isView(linked.view) ? linked.view : undefined };
}
