// A tab's result, which knows what it is the result of.
import { button, fill, make, one, saveFile } from './dom.js';
import { frame } from './frame.js';
import { isSame } from './records.js';
import { WORDS } from './words.js';

/** @param {Mistake} mistake */
export const mistakeAccount = ({ text, steps }) => make('div', { className: 'padded' },
  make('p', { className: 'mistake' }, text), ...stepsToMistake(steps));

/** @param {Words} [steps] */
export const stepsToMistake = (steps) => (steps?.en ? [make('p', {}, WORDS.stepsToMistake), make('pre', { className: 'steps', tabIndex: 0 }, steps)] : []);

/** @param {string} trace */
export const unconfirmedNote = (trace) => make('p', { className: 'unconfirmed' }, WORDS.unconfirmed, ' ',
  button(WORDS.saveTrace, () => saveFile('run.json', trace), 'plain'), ' ', make('code', {}, 'locklab replay run.json --real'));

export class Panel {
  /** What its result was made from. @type {unknown} */
  #basis;
  /** @type {import('./editor.js').MarkedLines} */
  lines = {};
  /** @type {import('./link.js').View | undefined} */
  view;
  isStale = false;

  /**
   * @param {string} id
   * @param {(draft: Draft) => unknown} basisOf the part of a draft on which its result depends
   * @param {() => void} onLines is called when `lines` has changed
   */
  constructor(id, basisOf, onLines) {
    this.id = id;
    this.basisOf = basisOf;
    this.onLines = onLines;
    this.element = one(`#${id}`);
    this.body = one(`#${id} .body`);
    this.invitation = [...this.body.childNodes];
  }

  clear() {
    this.#basis = undefined;
    this.view = undefined;
    this.show(...this.invitation);
  }

  /** @param {Draft} draft @param {import('./link.js').View} [view] */
  begin(draft, view) {
    this.#basis = this.basisOf(draft);
    this.view = view;
    this.show();
  }

  /** @param {Draft} draft as it is now */
  compare(draft) {
    this.isStale = this.#basis !== undefined && !isSame(this.#basis, this.basisOf(draft));
    this.element.classList.toggle('stale', this.isStale);
  }

  /** @param {import('./dom.js').Child[]} content */
  show(...content) {
    fill(this.body, ...content);
    this.mark({});
  }

  /** @param {import('./editor.js').MarkedLines} lines */
  mark(lines) {
    this.lines = lines;
    this.onLines();
  }

  /** A page whose steps mark their lines in the editor. @param {string} page @param {Words} title */
  frame(page, title) {
    return frame(page, {
      title,
      isBesideEditor: true,
      place: this.view?.place,
      onBlamed: (blamed) => this.mark({ ...this.lines, blamed }),
      onMoved: ({ place, line }) => {
        if (this.view) this.view.place = place;
        this.mark({ ...this.lines, step: line });
      },
    });
  }
}
