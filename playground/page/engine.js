// Asks the engine. Each request has a worker of its own, so that stopping one, or its running out of memory,
// touches nothing else.
import { workerScript } from 'locklab:content';
import { one } from './dom.js';
import { language } from './language.js';
import { fromBase64, inflated } from './packing.js';
import { WORDS, filled } from './words.js';

/** What is wrong with the reader's input, or why there is no answer. */
export class Refusal extends Error {
  /** @param {Words} text @param {Partial<Mistake>} [more] */
  constructor(text, more = {}) {
    super(text.en);
    /** @type {Mistake} */
    this.mistake = { line: 0, ...more, text };
    /** The engine itself gave up, as for want of memory. */
    this.isFailure = false;
  }
}

const script = URL.createObjectURL(new Blob([workerScript], { type: 'text/javascript' }));
const compiled = (async () => WebAssembly.compile(await inflated(fromBase64(one('#engine').textContent ?? ''))))()
  .catch(() => null);

/** Started ahead of the next request. @type {Worker | undefined} */
let spare;

/** @param {WebAssembly.Module} module */
function startWorker(module) {
  const worker = new Worker(script);
  worker.postMessage(module);
  // One that fails before its request would never answer it.
  worker.onmessage = worker.onerror = () => {
    worker.terminate();
    if (spare === worker) spare = undefined;
  };
  return worker;
}

/**
 * It rejects with a Refusal, or with the signal's reason.
 * @param {{ command: string } & Record<string, unknown>} request
 * @param {{ files?: Files, signal?: AbortSignal, onNotice?: (notice: Notice) => void }} [options]
 * @returns {Promise<any>}
 */
export async function ask(request, { files = {}, signal, onNotice } = {}) {
  const module = await compiled;
  if (!module) throw new Refusal(WORDS.oldBrowser);
  signal?.throwIfAborted();
  const worker = spare ?? startWorker(module);
  spare = undefined;
  const ended = new AbortController();
  try {
    return await new Promise((resolve, reject) => {
      let complaint = '';
      /** @param {string} why */
      const fail = (why) => reject(Object.assign(new Refusal(filled(WORDS.engineFailed, complaint || why)), { isFailure: true }));
      signal?.addEventListener('abort', () => reject(signal.reason), { signal: ended.signal });
      worker.onerror = (event) => {
        event.preventDefault();
        fail(event.message);
      };
      worker.onmessage = ({ data }) => {
        if (data.answer) resolve(data.answer);
        else if (data.error) reject(new Refusal(data.error.text, data.error));
        else if (data.failure) fail(data.failure);
        else if (data.complaint) complaint = data.complaint;
        else onNotice?.(data);
      };
      worker.postMessage({ request: { language: language(), ...request }, files });
    });
  } finally {
    ended.abort();
    worker.terminate();
    spare ??= startWorker(module);
  }
}

/**
 * The part of a request that names a design, and its file.
 * @param {Draft} draft
 */
export function withDesign({ name, source, settings }) {
  const design = `${name}.lua`;
  return { asked: { design, settings }, files: { [design]: source } };
}
