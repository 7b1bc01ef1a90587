// Joins the engine, the page and the course into one HTML file.
// usage: node bundle.js BUILD_FOLDER SOURCES_FOLDER EMSCRIPTEN_FOLDER
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { build } from 'esbuild';
import { apiManual, apiNames } from './api.js';
import { builtEngine } from './built_engine.js';
import { handoutOf } from './handouts.js';
import { licencesMarkup } from './licences.js';
import { ROOT, escaped, projectFile } from './project.js';

const [folder, sources, emscripten] = process.argv.slice(2);

/**
 * @param {string} entry
 * @param {Record<string, unknown>} content what the module locklab:content exports
 */
const bundled = (entry, content = {}) => build({
  absWorkingDir: ROOT,
  entryPoints: [`playground/page/${entry}`],
  bundle: true,
  minify: true,
  write: false,
  metafile: true,
  charset: 'utf8',
  legalComments: 'none',
  define: { 'import.meta.url': '""' },
  plugins: [{
    name: 'locklab',
    setup(bundler) {
      bundler.onResolve({ filter: /^locklab:engine$/ }, () => ({ path: join(folder, 'engine.mjs') }));
      bundler.onResolve({ filter: /^locklab:content$/ }, ({ path }) => ({ path, namespace: 'content' }));
      bundler.onLoad({ filter: /./, namespace: 'content' }, () => ({ contents: JSON.stringify(content), loader: 'json' }));
    },
  }],
});

const ask = await builtEngine(folder);
const { answer: catalogue } = await ask({ command: 'catalogue' });
const page = await bundled('main.js', {
  catalogue,
  handouts: Object.fromEntries(catalogue.labs.map((/** @type {LabInfo} */ { name }) => [name, handoutOf(name)])),
  apiManual: apiManual(),
  apiNames: apiNames(),
  workerScript: (await bundled('worker.js')).outputFiles[0].text,
});

/** @type {Record<string, string>} */
const slots = {
  style: ['reports/web/colours.css', 'reports/web/page.css', 'playground/page/style.css'].map(projectFile).join(''),
  example_lab: escaped(/```json\n(.*?)```/s.exec(projectFile('docs/grading.md'))?.[1] ?? ''),
  licences: licencesMarkup(Object.keys(page.metafile.inputs), sources, emscripten),
  engine: deflateSync(readFileSync(join(folder, 'engine.wasm')), { level: 9 }).toString('base64'),
  script: page.outputFiles[0].text,
};
const whole = join(folder, 'locklab.html');
writeFileSync(`${whole}.part`, projectFile('playground/page/index.html').replace(/\{\{(\w+)\}\}/g, (_, name) => slots[name]));
renameSync(`${whole}.part`, whole);
