// The verdicts of a search, and the counterexample of one of them.
import { button, make } from './dom.js';
import { unconfirmedNote } from './panel.js';
import { WORDS } from './words.js';

/** @type {Record<string, string>} */
const SIGNS = { holds: '✓', violated: '✗' };

/** @param {Verdict} verdict */
const signed = ({ verdict, label }) => make('span', { className: `verdict ${verdict}` }, `${SIGNS[verdict] ?? '?'} `, label);

/** @param {Verdicts} found */
const account = ({ verdicts, facts, caveats }) => make('div', { className: 'padded', tabIndex: 0 },
  make('table', {}, make('tbody', {}, ...verdicts.map((it) => make('tr', {},
    make('th', { scope: 'row' }, it.term), make('td', {}, signed(it)), make('td', {}, it.evidence))))),
  make('dl', {}, ...facts.flatMap(([label, text]) => [make('dt', {}, label), make('dd', {}, text)])),
  ...caveats.map((caveat) => make('p', {}, caveat)));

/**
 * It opens on the counterexample that the panel's view names, or else on the first.
 * @param {import('./panel.js').Panel} panel
 * @param {Verdicts} found
 * @param {import('./dom.js').Child} [preface]
 */
export function showVerdicts(panel, found, preface) {
  const violated = found.verdicts.filter((it) => it.page);
  if (violated.length === 0) return panel.show(preface, account(found));

  /** @param {Verdict | undefined} chosen none for the table of all */
  const choose = (chosen, isClicked = true) => {
    if (panel.view && (isClicked || panel.view.property !== chosen?.property)) Object.assign(panel.view, { property: chosen?.property, place: '' });
    /** @param {Node | Words} label @param {Verdict} [verdict] */
    const choice = (label, verdict) => Object.assign(button(label, () => choose(verdict)), { ariaPressed: String(verdict === chosen) });
    panel.show(preface,
      make('div', { className: 'choices' }, ...violated.map((it) => choice(make('span', { className: 'violated' }, '✗ ', it.term), it)),
        choice(WORDS.allVerdicts)),
      ...chosen?.page ? [panel.frame(chosen.page, WORDS.counterexample), unconfirmedNote(chosen.trace ?? '')] : [account(found)]);
    if (isClicked) /** @type {HTMLElement} */ (panel.body.querySelector('[aria-pressed="true"]')).focus();
  };
  return choose(violated.find((it) => it.property === panel.view?.property) ?? violated[0], false);
}
