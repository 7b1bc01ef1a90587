// Starts an engine on this thread, for one request.

/**
 * @typedef {object} Instance
 * @property {{ mkdirTree(path: string): void, writeFile(path: string, data: string | Uint8Array): void, chdir(path: string): void }} FS
 * @property {() => void} _locklab_answer
 * @typedef {(options: object) => Promise<Instance>} CreateEngine
 */

const FOLDER = '/work';

/**
 * Gives the function that puts the request. The last message that is told has the `answer`, or an `error`.
 * @param {{ createEngine: CreateEngine, module: WebAssembly.Module }} engine
 * @param {(message: any) => void} tell
 */
export async function startEngine({ createEngine, module }, tell) {
  const instance = await new Promise((resolve, reject) => createEngine({
    /** @param {WebAssembly.Imports} imports @param {(made: WebAssembly.Instance) => void} receive */
    instantiateWasm: (imports, receive) => void WebAssembly.instantiate(module, imports).then(receive, reject),
    /** @param {string} text */
    printErr: (text) => tell({ complaint: text }),
    /** @param {string} text */
    tell: (text) => tell(JSON.parse(text)),
  }).then(resolve, reject));
  /** @param {object} request @param {Files} files */
  return (request, files) => call(instance, request, files);
}

/** @param {Instance} instance @param {object} request @param {Files} files */
async function call(instance, request, files) {
  const { FS } = instance;
  FS.mkdirTree(FOLDER);
  FS.chdir(FOLDER);
  for (const [path, content] of Object.entries(files)) {
    const whole = `${FOLDER}/${path}`;
    FS.mkdirTree(content === null ? whole : whole.slice(0, whole.lastIndexOf('/')));
    if (content === null) continue;
    FS.writeFile(whole, typeof content === 'string' ? content : new Uint8Array(await content.arrayBuffer()));
  }
  FS.writeFile('/request.json', JSON.stringify(request, (_, value) => typeof value === 'string' ? value.toWellFormed() : value));
  instance._locklab_answer();
}
