// The editor's completion and help, for the names of share/lua/locklab.lua.
import { autocompletion } from '@codemirror/autocomplete';
import { syntaxTree } from '@codemirror/language';
import { hoverTooltip } from '@codemirror/view';
import { apiNames } from 'locklab:content';
import { make } from './dom.js';

const NAME = /[A-Za-z_][\w.]*/g;

/** @param {(typeof apiNames)[number]} entry */
const helpOn = ({ signature, help }) => make('div', { className: 'api-help' }, make('code', {}, signature), make('p', {}, help));

const options = apiNames.map((entry) => ({
  label: entry.name,
  detail: entry.signature.slice(entry.name.length),
  info: () => helpOn(entry),
}));

/** @param {import('@codemirror/autocomplete').CompletionContext} context */
function complete(context) {
  const typed = context.matchBefore(/[A-Za-z_][\w.]*/);
  const isCode = !/comment|string/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name);
  if (!isCode || (!typed && !context.explicit)) return null;
  // A loose match would offer a name for `end`, and Enter would take it.
  const begun = options.filter(({ label }) => label.startsWith(typed?.text ?? '') && label !== typed?.text);
  return { from: typed?.from ?? context.pos, options: begun, filter: false };
}

export const apiHelp = [
  autocompletion({ override: [complete], icons: false }),
  hoverTooltip((view, at) => {
    const line = view.state.doc.lineAt(at);
    const word = [...line.text.matchAll(NAME)].find(({ 0: text, index }) => line.from + index <= at && at <= line.from + index + text.length);
    const entry = apiNames.find(({ name }) => name === word?.[0]);
    return entry && word ? { pos: line.from + word.index, end: line.from + word.index + word[0].length, create: () => ({ dom: helpOn(entry) }) } : null;
  }),
];
