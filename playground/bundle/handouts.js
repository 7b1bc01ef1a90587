// A lab's handout as the page shows it: in parts, with a button for each command that the handout gives.
import { parseArgs } from 'node:util';
import { escaped, markdown, projectFile } from './project.js';

const BUTTONS = { check: { en: 'Check it', zh: '检查它' }, grade: { en: 'Mark my lock', zh: '给我的锁评分' } };
// A part begins with a paragraph that begins in bold.
const LABEL = /^\*\*(.+?)[.。]\*\* */;

/** The scenario of a `locklab check`. @param {string} command @returns {Settings} */
function settingsIn(command) {
  const args = command.replace(/ (--\S+) /g, ' $1=').split(' ');
  const flags = Object.entries(parseArgs({ args, strict: false }).values).filter(([name]) => name !== 'html' && name !== 'lang');
  return Object.fromEntries(flags.map(([name, value]) => [name, String(value)]));
}

/** @param {string} command @param {Language} language */
function buttonFor(command, language) {
  const verb = command.split(' ')[1];
  if (verb !== 'check' && verb !== 'grade') return '';
  const data = verb === 'check' ? `data-settings="${escaped(JSON.stringify(settingsIn(command)))}"` : 'data-action="grade"';
  return `<p><button type="button" class="primary" ${data}>${BUTTONS[verb][language]}</button></p>`;
}

/** @param {string} text @param {Language} language */
function partsIn(text, language) {
  const renderer = markdown({
    code: ({ lang, text: lines }) => lang === 'sh' && lines.split('\n').map((command) => buttonFor(command, language)).join(''),
  });
  const [introduction, ...parts] = text.replace(/^# .*\n/, '').split(/\n\n(?=\*\*)/);
  return parts.map((part, place) => ({
    label: LABEL.exec(part)?.[1] ?? '',
    html: renderer.parse(place === 0 ? `${introduction}\n\n${part}` : part.replace(LABEL, ''), { async: false }),
  }));
}

/** @param {string} lab */
export function handoutOf(lab) {
  const english = projectFile(`course/labs/${lab}.md`);
  const [en, zh] = [partsIn(english, 'en'), partsIn(projectFile(`course/labs/${lab}.zh.md`), 'zh')];
  if (en.length !== zh.length) throw new Error(`the two handouts of ${lab} must have the same parts`);
  return {
    settings: settingsIn(/^locklab check .*/m.exec(english)?.[0] ?? ''),
    parts: en.map(({ label, html }, place) => ({ label: { en: label, zh: zh[place].label }, html: { en: html, zh: zh[place].html } })),
  };
}
