// Words the fixed parts of index.html.
import { all, fill } from './dom.js';
import { worded } from './language.js';
import { WORDS } from './words.js';

/** @param {string} [key] */
const wordsFor = (key = '') => /** @type {Words} */ (WORDS[/** @type {keyof typeof WORDS} */ (key)]);

for (const element of all('[data-say]')) fill(element, wordsFor(element.dataset.say));
for (const element of all('[data-label]')) worded(element, 'aria-label', wordsFor(element.dataset.label));
