// Ties a page to what is around it. In a window of its own, that is the address, which keeps the language and the
// reader's place. In a frame of the playground, it is the playground.
//
// A page's own script hears `locklab-go` with a place such as #at-3, and says `locklab-moved` with a place and the
// design's line.

const root = document.documentElement;
const STORED = 'locklab-language';

/** @param {string} place */
const goTo = (place) => dispatchEvent(new CustomEvent('locklab-go', { detail: place }));

/** @param {(moved: { place: string, line: number }) => void} listener */
const onMoved = (listener) => addEventListener('locklab-moved', (event) => listener(/** @type {CustomEvent} */ (event).detail));

/** @param {string} language */
function speak(language) {
  root.lang = language;
  root.dataset.lang = language;
  document.title = document.querySelector('title')?.dataset[language] ?? document.title;
}

/** @param {string | null} language */
function keepLanguage(language) {
  if (language !== 'en' && language !== 'zh') return;
  speak(language);
  for (const link of document.querySelectorAll('a:not([href^="#"])')) {
    /** @type {HTMLAnchorElement} */ (link).search = `lang=${language}`;
  }
  history.replaceState(null, '', `?lang=${language}${location.hash}`);
  sessionStorage.setItem(STORED, language);
}

function followAddress() {
  document.getElementById('language')?.addEventListener('click', () => keepLanguage(root.lang === 'zh' ? 'en' : 'zh'));
  // Back may lead to an address from before the choice.
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  const chosen = visit.type === 'navigate' ? null : sessionStorage.getItem(STORED);
  keepLanguage(chosen ?? new URLSearchParams(location.search).get('lang'));
  addEventListener('pageshow', ({ persisted }) => persisted && keepLanguage(sessionStorage.getItem(STORED)));
  onMoved(({ place }) => history.replaceState(null, '', place));
  for (const name of ['DOMContentLoaded', 'hashchange']) addEventListener(name, () => goTo(location.hash));
}

function followPlayground() {
  root.dataset.frame = window.name;
  addEventListener('message', ({ source, data }) => {
    if (source !== parent) return;
    speak(data.language);
    if (data.place !== undefined) goTo(data.place);
  });
  onMoved((moved) => parent.postMessage({ moved }, '*'));
  parent.postMessage({ blamed: Number(document.querySelector('.blamed')?.getAttribute('value') ?? 0) }, '*');
  document.addEventListener('click', (event) => {
    const link = /** @type {Element} */ (event.target).closest('a');
    if (!link) return;
    event.preventDefault();
    parent.postMessage({ link: link.getAttribute('href') }, '*');
  });
}

if (location.href === 'about:srcdoc') followPlayground();
else followAddress();

export {};
