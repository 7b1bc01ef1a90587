// The project's own files, as the bundler reads them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Marked } from 'marked';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** @param {string} path */
export const projectFile = (path) => readFileSync(join(ROOT, path), 'utf8');

/** @param {string} text */
export const escaped = (text) => text.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);

/**
 * The page has no other docs to link to, but for the Lua API, which is one of its tabs.
 * @param {import('marked').RendererObject} [renderer]
 */
export const markdown = (renderer = {}) => new Marked({
  renderer: {
    link({ href, tokens }) {
      const text = this.parser.parseInline(tokens);
      return href.includes('/lua-api') ? `<button type="button" class="plain" data-action="api">${text}</button>` : text;
    },
    ...renderer,
  },
});
