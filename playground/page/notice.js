// The one line at the top of the page that tells what has just happened, or gone wrong.
import { button, fill, make, one } from './dom.js';
import { Refusal } from './engine.js';
import { WORDS } from './words.js';

const bar = one('#notice');

export const dismiss = () => bar.replaceChildren();

/** @param {import('./dom.js').Child[]} content */
export const notify = (...content) => fill(bar, make('p', {}, ...content), button(WORDS.dismiss, dismiss));

/**
 * Does the work, and tells of a refusal.
 * @param {() => unknown} work
 */
export async function attempt(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notify(error.mistake.text);
  }
}
