// Makes and finds elements.
import { say } from './language.js';

/** @typedef {Node | Words | string | false | undefined} Child */

/** @param {string} selector */
export const one = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string} selector */
export const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/**
 * @template {Element} T
 * @param {T} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => {
    if (!child) return [];
    return typeof child === 'string' || child instanceof Node ? child : say(child);
  }));
  return parent;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export const make = (tag, properties, ...children) => Object.assign(fill(document.createElement(tag), ...children), properties);

/** @param {Child} label @param {() => unknown} onclick */
export const button = (label, onclick, className = '') => make('button', { type: 'button', className, onclick }, label);

/**
 * Markup of the project's own, in both languages.
 * @param {Words} html
 */
export const ownMarkup = (html) => [make('div', { className: 'en', innerHTML: html.en }), make('div', { className: 'zh', innerHTML: html.zh })];

/** @param {string} download @param {string} text */
export function saveFile(download, text) {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  make('a', { download, href }).click();
}

/**
 * Opens the browser's dialog. It gives no file if that is cancelled.
 * @param {{ accept?: string, multiple?: boolean, webkitdirectory?: boolean }} properties
 * @returns {Promise<File[]>}
 */
export const chooseFiles = (properties) => new Promise((resolve) => {
  const input = make('input', { type: 'file', ...properties });
  for (const name of ['change', 'cancel']) input.addEventListener(name, () => resolve([...input.files ?? []]));
  input.click();
});
