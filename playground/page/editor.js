// The editor of a design, and the marks on its lines.
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import {
  HighlightStyle, StreamLanguage, bracketMatching, foldEffect, foldGutter, foldKeymap, foldService, indentOnInput, syntaxHighlighting,
} from '@codemirror/language';
import { lua } from '@codemirror/legacy-modes/mode/lua';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorState, StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { apiHelp } from './api_help.js';
import { make } from './dom.js';

/** @typedef {{ step?: number, blamed?: number }} MarkedLines from 1 */

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: 'var(--c2)', fontWeight: '700' },
  { tag: tags.string, color: 'var(--good)' },
  { tag: tags.number, color: 'var(--fault)' },
  { tag: tags.comment, color: 'var(--faint)' },
  { tag: tags.standard(tags.variableName), color: 'var(--c0)' },
]);

/** @type {import('@codemirror/state').StateEffectType<import('@codemirror/view').DecorationSet>} */
const setMarks = StateEffect.define();
const marks = StateField.define({
  create: () => Decoration.none,
  update: (kept, change) => change.effects.find((it) => it.is(setMarks))?.value ?? kept.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

/**
 * The inside of a `design` table that begins on this line, and that a brace in the first column ends.
 * @param {EditorState} state
 * @param {number} at
 */
function designTable({ doc }, at) {
  const line = doc.lineAt(at);
  if (line.text !== 'design = {') return null;
  const end = doc.sliceString(line.to).indexOf('\n}');
  return end > 0 ? { from: line.to, to: line.to + end + 1 } : null;
}

export class Editor {
  /** @param {HTMLElement} parent @param {{ onEdit(): void, onSubmit(): void }} listeners */
  constructor(parent, { onEdit, onSubmit }) {
    const submit = () => {
      onSubmit();
      return true;
    };
    this.extensions = [
      keymap.of([{ key: 'Mod-Enter', run: submit }, ...defaultKeymap, ...historyKeymap, ...foldKeymap]),
      lintGutter(), lineNumbers(), foldGutter(), foldService.of(designTable), history(), indentOnInput(), bracketMatching(),
      StreamLanguage.define(lua), syntaxHighlighting(colours), apiHelp, marks, EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-labelledby': 'editor-label', tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit()),
    ];
    this.view = new EditorView({ parent });
  }

  get text() { return this.view.state.doc.toString(); }

  /** With no history, so that Undo cannot bring one design's text into another. @param {string} doc */
  open(doc) {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
    const table = designTable(this.view.state, Math.max(0, this.text.search(/^design = \{$/m)));
    if (table) this.view.dispatch({ effects: foldEffect.of(table) });
  }

  /** As an edit, which can be undone. @param {string} insert */
  replace(insert) { this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } }); }

  /** @param {number} [number] */
  #line(number = 0) { return number >= 1 && number <= this.view.state.doc.lines ? this.view.state.doc.line(number) : undefined; }

  /** @param {MarkedLines} lines */
  mark(lines) {
    const ranges = Object.entries(lines).flatMap(([kind, number]) => {
      const line = this.#line(number);
      return line ? Decoration.line({ class: `${kind}-line` }).range(line.from) : [];
    });
    this.view.dispatch({ effects: setMarks.of(Decoration.set(ranges, true)) });
    this.#bringIntoView(lines.step || lines.blamed);
  }

  /** It scrolls the editor alone: on a phone, the page must stay at the step. @param {number} [number] */
  #bringIntoView(number) {
    const line = this.#line(number);
    if (!line) return;
    const { scrollDOM } = this.view;
    const { top, bottom } = this.view.lineBlockAt(line.from);
    if (top < scrollDOM.scrollTop || bottom > scrollDOM.scrollTop + scrollDOM.clientHeight) scrollDOM.scrollTop = top - scrollDOM.clientHeight / 2;
  }

  /** @param {Mistake} [mistake] */
  showMistake(mistake) {
    const line = this.#line(Math.min(mistake?.line ?? 0, this.view.state.doc.lines));
    this.view.dispatch(setDiagnostics(this.view.state, mistake && line ? [{
      from: line.from + Math.max(0, line.text.search(/\S/)),
      to: line.to,
      severity: 'error',
      message: mistake.text.en,
      renderMessage: () => make('span', {}, mistake.text),
    }] : []));
  }
}
