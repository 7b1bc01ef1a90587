// The shapes of what is stored, exported or put in a link (docs/playground.md). None of it is trusted.

export const FORMAT = 1;

/** @param {unknown} value @returns {value is Record<string, any>} */
export const isObject = (value) => typeof value === 'object' && value !== null && !Array.isArray(value);

/** @param {unknown} value @returns {value is Record<string, string>} */
const isTexts = (value) => isObject(value) && Object.values(value).every((it) => typeof it === 'string');

/** Fit to be the name of a file, with no folder. @param {string} name */
export const safeName = (name) => [...name.replace(/[\p{Cc}\p{Cs}/\\:*?"<>|]/gu, '_').replace(/^\.+/, '')].slice(0, 60).join('') || 'lock';

/** @param {unknown} value @returns {value is Draft} */
export const isDraft = (value) => isObject(value) && typeof value.name === 'string' && value.name === safeName(value.name) &&
  typeof value.source === 'string' && isTexts(value.settings);

/** @param {unknown} value @returns {value is LabFiles} */
export const isLab = (value) => isObject(value) && isTexts(value.files) && typeof value.lab === 'string' &&
  Object.hasOwn(value.files, value.lab) && Object.keys(value.files).every((name) => !name.includes('/'));

/** @typedef {{ source: string, best: number, points: number }} LevelWork */

/** @param {unknown} value @returns {value is LevelWork} */
export const isLevelWork = (value) => isObject(value) && typeof value.source === 'string' &&
  Number.isInteger(value.best) && Number.isInteger(value.points);

/** @param {unknown} one @param {unknown} other */
export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);
