// The licence of locklab, and of each library that the page has in it.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, escaped } from './project.js';

// Boost's licence asks for no notice in a compiled program.
const HEADER_PACKAGES = ['libfmt-dev', 'libutfcpp-dev', 'libxxhash-dev', 'nlohmann-json3-dev'];

/**
 * @param {string[]} bundled the paths of all JavaScript in the page
 * @param {string} sources the folder of the C libraries
 * @param {string} emscripten
 */
export function licencesMarkup(bundled, sources, emscripten) {
  const packages = new Set(bundled.flatMap((path) => /^node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []));
  const files = [
    ['locklab', join(ROOT, 'LICENSE')],
    ...[...packages].sort().map((name) => [name, join(ROOT, 'node_modules', name, 'LICENSE')]),
    ...readdirSync(sources).map((name) => [name, join(sources, name, 'debian/copyright')]),
    ...HEADER_PACKAGES.map((name) => [name, `/usr/share/doc/${name}/copyright`]),
    ['Emscripten', join(emscripten, 'LICENSE')],
    ['musl', join(emscripten, 'system/lib/libc/musl/COPYRIGHT')],
    ['libc++', join(emscripten, 'system/lib/libcxx/LICENSE.TXT')],
  ];
  return files.map(([name, file]) => `<details><summary>${name}</summary><pre>${escaped(readFileSync(file, 'utf8'))}</pre></details>`).join('\n');
}
