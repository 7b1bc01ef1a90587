// Sends a file that is opened or dropped to the view that has a use for it.
import { importAndShow } from './course.js';
import { all, chooseFiles, one } from './dom.js';
import { workIn } from './export.js';
import { fromDropped } from './handed_in.js';
import { adoptLabFiles, levelAddress } from './labs.js';
import { openIntoLevel } from './level.js';
import { attempt, dismiss } from './notice.js';
import { gradeClass, openOwnLab, openTeacher } from './teacher.js';
import { shownView } from './views.js';
import { openDesignFile, openTraceFile } from './workbench.js';

const LARGEST_LAB = 256 << 10;

/** @param {File} file */
const isJson = ({ name }) => /\.json$/i.test(name);

/** A lab has checks where a trace has a design. Each reader then says what is wrong with its file. @param {File} file */
const looksLikeLab = async (file) => file.size <= LARGEST_LAB && /(?<!\\)"checks"\s*:/.test(await file.text());

/** @param {File[]} files */
async function openLab(files) {
  if (shownView() === 'teacher') await openOwnLab(files);
  else location.assign(levelAddress(await adoptLabFiles(files)));
}

/** @param {File[]} files */
async function open(files) {
  dismiss();
  const json = files.find(isJson);
  if (!json) return files[0] && (shownView() === 'level' ? openIntoLevel : openDesignFile)(files[0]);
  if (await workIn(json)) return importAndShow(json);
  return await looksLikeLab(json) ? openLab(files) : openTraceFile(json);
}

/** @param {DataTransfer} dropped */
async function openDropped(dropped) {
  const files = [...dropped.files];
  const isOneDesign = shownView() !== 'teacher' && files.length === 1 && /\.(lua|txt)$/i.test(files[0].name);
  if (isOneDesign || (files.length <= 2 && files.some(isJson))) return open(files);
  const handedIn = await fromDropped(dropped);
  history.pushState(null, '', '#teacher');
  openTeacher();
  return gradeClass(handedIn);
}

one('#open').addEventListener('click', () => attempt(async () => open(await chooseFiles({ accept: '.lua,.txt,.json' }))));
for (const button of all('#course-lab, #own-lab')) {
  button.addEventListener('click', () => attempt(async () => {
    const files = await chooseFiles({ accept: '.json,.lua', multiple: true });
    if (files.length > 0) await openLab(files);
  }));
}

// Left alone, the browser would leave the page for the file, and the editor would paste it.
addEventListener('dragover', (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
addEventListener('drop', (event) => {
  const dropped = event.dataTransfer;
  if (!dropped?.types.includes('Files')) return;
  event.preventDefault();
  event.stopPropagation();
  attempt(() => openDropped(dropped));
}, { capture: true });
