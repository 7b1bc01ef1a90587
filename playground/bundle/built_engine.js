// The engine that was built for the browser, under Node.js.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { startEngine } from '../page/call.js';

/**
 * Gives a function that puts a request to it, and gives its last message.
 * @param {string} folder
 */
export async function builtEngine(folder) {
  const { default: createEngine } = await import(pathToFileURL(join(folder, 'engine.mjs')).href);
  const module = await WebAssembly.compile(readFileSync(join(folder, 'engine.wasm')));
  /** @param {object} request @param {Files} files */
  return async (request, files = {}) => {
    /** @type {any} */
    let last;
    const call = await startEngine({ createEngine, module }, (message) => { last = message; });
    await call(request, files);
    return last;
  };
}
