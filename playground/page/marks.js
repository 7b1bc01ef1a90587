// A level's marks, with the hint and the counterexample of each that was lost.
import { button, make } from './dom.js';
import { stepsToMistake, unconfirmedNote } from './panel.js';
import { WORDS, filled } from './words.js';

/** @param {MarkLine} line */
function sign({ is_skipped, is_provisional, is_earned }) {
  if (is_skipped) return make('b', {}, '–');
  if (is_provisional) return make('b', { className: 'unknown' }, '?');
  return is_earned ? make('b', { className: 'holds' }, '✓') : make('b', { className: 'violated' }, '✗');
}

/**
 * @param {import('./panel.js').Panel} panel
 * @param {LabInfo} lab
 * @param {Marks} marks
 * @param {() => Node} congratulation for full marks
 */
export function showMarks(panel, lab, marks, congratulation) {
  /** @param {MarkLine} line @param {Words} name */
  const showCounterexample = (line, name) => {
    const back = button(WORDS.backToMarks, () => showMarks(panel, lab, marks, congratulation));
    panel.show(make('div', { className: 'choices' }, back, make('b', { className: 'violated' }, '✗ ', name)),
      panel.frame(line.page ?? '', WORDS.counterexample), unconfirmedNote(line.trace ?? ''));
    back.focus();
  };
  const items = marks.lines.map((line, place) => {
    const { name, points } = lab.checks[place];
    return make('li', {}, sign(line), make('b', {}, name), make('span', {}, `${line.score} / ${points}`),
      make('div', {}, ...[line.reason, ...line.next_steps].filter((it) => it.en).map((it) => make('p', {}, it)),
        ...stepsToMistake(line.steps), line.page && button(WORDS.showCounterexample, () => showCounterexample(line, name))));
  });
  panel.show(make('div', { className: 'padded', tabIndex: 0 },
    make('h2', { id: 'score' }, `${marks.score} / ${lab.points}`, marks.provisional > 0 && filled(WORDS.provisional, marks.provisional)),
    marks.score === lab.points && congratulation(), make('ol', { className: 'marks' }, ...items)));
}
