// Starts the page, and shows what its address names.
import './labels.js';
import { openCourse } from './course.js';
import { one } from './dom.js';
import { LEVEL_MARK, adoptLab, levelAddress } from './labs.js';
import { language, setLanguage } from './language.js';
import { openLevel } from './level.js';
import { LINK_MARK, followLink } from './link.js';
import { attempt, dismiss } from './notice.js';
import './opening.js';
import { choices } from './store.js';
import { openTeacher } from './teacher.js';
import { showView, shownView } from './views.js';
import { openLinked, openWorkbench } from './workbench.js';

/** @param {string} fragment */
async function openLink(fragment) {
  const linked = await followLink(fragment);
  if ('draft' in linked) openLinked(linked.draft, linked.view);
  else location.replace(levelAddress(await adoptLab(linked.lab)));
}

/** @param {string} fragment */
function open(fragment) {
  if (fragment.startsWith(LINK_MARK)) return openLink(fragment);
  if (fragment.startsWith(LEVEL_MARK)) return openLevel(new URLSearchParams(`id=${fragment.slice(LEVEL_MARK.length)}`).get('id') ?? '');
  if (fragment === '#course') return openCourse();
  if (fragment === '#teacher') return openTeacher();
  return fragment === '#about' ? showView('about') : openWorkbench();
}

async function followAddress() {
  dismiss();
  await attempt(() => open(location.hash));
  if (!shownView() && !location.hash.startsWith(LEVEL_MARK)) openWorkbench();
  else if (!shownView()) openCourse();
}

const asked = new URLSearchParams(location.search).get('lang');
setLanguage(String(choices.get('language')?.chosen ?? asked ?? navigator.language).startsWith('zh') ? 'zh' : 'en');
one('#language').addEventListener('click', () => {
  setLanguage(language() === 'zh' ? 'en' : 'zh');
  choices.set('language', { chosen: language() });
});
addEventListener('hashchange', followAddress);
followAddress();
