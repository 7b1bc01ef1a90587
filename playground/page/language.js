// The reader's language. Text is in the page in both, and the style shows one.

const root = document.documentElement;

/** @returns {Language} */
export const language = () => (root.lang === 'zh' ? 'zh' : 'en');

/** @type {WeakMap<Element, [string, Words][]>} */
const properties = new WeakMap();

/** @param {string} text */
const unmarked = (text) => text.replaceAll('\x02', '').replaceAll('\x03', '');

/** @param {Element} element */
function reword(element) {
  for (const [name, words] of properties.get(element) ?? []) element.setAttribute(name, unmarked(words[language()]));
}

/**
 * Keeps an attribute in the reader's language, for text that cannot have markup.
 * @template {Element} T
 * @param {T} element
 * @param {string} name
 * @param {Words} words
 */
export function worded(element, name, words) {
  properties.set(element, [...properties.get(element) ?? [], [name, words]]);
  element.toggleAttribute('data-worded', true);
  reword(element);
  return element;
}

/** @param {Language} chosen */
export function setLanguage(chosen) {
  root.lang = chosen;
  root.dataset.lang = chosen;
  document.querySelectorAll('[data-worded]').forEach(reword);
  dispatchEvent(new Event('languagechosen'));
}

/**
 * The words as elements. Whatever they hold stays text.
 * @param {Words} words
 */
export function say(words) {
  const both = document.createDocumentFragment();
  for (const tongue of /** @type {const} */ (['en', 'zh'])) {
    const span = both.appendChild(Object.assign(document.createElement('span'), { className: tongue }));
    for (const [place, part] of words[tongue].replaceAll('\x03', '\x02').split('\x02').entries()) {
      span.append(place % 2 === 0 ? part : Object.assign(document.createElement('code'), { textContent: part }));
    }
  }
  return both;
}
