// Shows a page that the engine has written. Its frame has no origin, so it can reach neither the reader's work nor
// this page. reports/web/page.js is the other end.
import { all, make } from './dom.js';
import { language, worded } from './language.js';

/**
 * @typedef {object} FrameOptions
 * @property {Words} title
 * @property {boolean} [isBesideEditor] which shows the design, so that the page need not
 * @property {string} [place] where it opens
 * @property {(moved: { place: string, line: number }) => void} [onMoved]
 * @property {(line: number) => void} [onBlamed]
 * @property {(address: string) => void} [onLink]
 */

/** @type {WeakMap<Element, FrameOptions>} */
const optionsOf = new WeakMap();
const frames = () => /** @type {HTMLIFrameElement[]} */ (all('iframe'));

addEventListener('message', ({ source, data }) => {
  const sender = frames().find((it) => it.contentWindow === source);
  const options = sender && optionsOf.get(sender);
  if (data.moved) options?.onMoved?.(data.moved);
  if (data.blamed) options?.onBlamed?.(data.blamed);
  if (data.link) options?.onLink?.(data.link);
});

addEventListener('languagechosen', () => frames().forEach((it) => it.contentWindow?.postMessage({ language: language() }, '*')));

/** @param {string} srcdoc @param {FrameOptions} options */
export function frame(srcdoc, options) {
  const made = make('iframe', { name: options.isBesideEditor ? 'beside-editor' : 'alone' });
  made.sandbox.add('allow-scripts', 'allow-downloads');
  made.srcdoc = srcdoc;
  made.onload = () => made.contentWindow?.postMessage({ language: language(), place: options.place ?? '' }, '*');
  optionsOf.set(made, options);
  return worded(made, 'title', options.title);
}
