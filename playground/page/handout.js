// A level's handout, one part at a time.
import { handouts } from 'locklab:content';
import { button, fill, make, one, ownMarkup } from './dom.js';
import { WORDS } from './words.js';

/** @param {import('./labs.js').Lab} lab */
function partsOf({ id, info }) {
  if (Object.hasOwn(handouts, id)) return handouts[id].parts.map(({ label, html }) => ({ label, content: ownMarkup(html) }));
  return [{
    label: WORDS.task,
    content: [make('p', { className: 'as-typed' }, info.handout), make('p', {}, WORDS.mustPass),
      make('ul', {}, ...info.checks.map(({ name, points }) => make('li', {}, name, ` (${points})`)))],
  }];
}

/** @param {import('./labs.js').Lab} lab */
export function showHandout(lab) {
  const parts = partsOf(lab);
  const text = one('#handout-text');
  /** @param {number} shown */
  const turnTo = (shown) => {
    steps.forEach((step, place) => { step.ariaCurrent = place === shown ? 'step' : null; });
    const next = () => {
      turnTo(shown + 1);
      text.focus();
    };
    fill(text, ...parts[shown].content, shown + 1 < parts.length && make('p', {}, button(WORDS.nextPart, next)));
    text.scrollTop = 0;
  };
  const steps = parts.map(({ label }, place) => button(label, () => turnTo(place)));
  fill(one('#handout-parts'), ...steps);
  turnTo(0);
}
