// What the playground's tests do to the page, as a reader would.
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../playground/bundle/project.js';
import { accessFlaws, folder, layoutFlaws, open } from '../browser/lab.js';

export const BUILT = join(ROOT, 'build-playground/locklab.html');
copyFileSync(BUILT, join(folder, 'locklab.html'));

export async function openPlayground(fragment = '', viewport = undefined, profile = undefined) {
  const page = await open(`locklab.html${fragment}`, viewport, profile);
  page.setDefaultTimeout(120_000);
  return page;
}

export async function write(page, text) {
  await page.click('.cm-content');
  await page.keyboard.press('Control+A');
  await page.keyboard.insertText(text);
}

/** The name and the text of the file that the click saves. */
export async function saved(page, selector) {
  const [download] = await Promise.all([page.waitForEvent('download'), page.click(selector)]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), 'utf8') };
}

export const editorText = async (page) => (await saved(page, '[data-action="download"]:visible')).text;

/** `files` are paths, or texts by their names. */
export async function choose(page, selector, files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.click(selector)]);
  await chooser.setFiles(Array.isArray(files) ? files
    : Object.entries(files).map(([name, text]) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) })));
}

export async function drop(page, name, bytes) {
  const dataTransfer = await page.evaluateHandle(([fileName, numbers]) => {
    const dropped = new DataTransfer();
    dropped.items.add(new File([new Uint8Array(numbers)], fileName));
    return dropped;
  }, [name, [...bytes]]);
  await page.dispatchEvent('main', 'drop', { dataTransfer });
}

/** The fragment of the link that the button makes. */
export async function linkFrom(page, selector = '#share') {
  await page.click(selector);
  return new URL(await page.inputValue('#link')).hash;
}

export const sees = (place, selector, hasText) => place.locator(selector, { hasText }).first().waitFor();

/** In the page, and in each frame that shows. */
export async function flaws(page) {
  const found = [...await accessFlaws(page), ...await layoutFlaws(page)];
  for (const shown of await page.locator('iframe:visible').elementHandles()) {
    const frame = await shown.contentFrame();
    await frame.waitForSelector('h1');
    found.push(...await accessFlaws(frame), ...await layoutFlaws(frame));
  }
  return found;
}
