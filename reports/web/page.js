// Switches the page's language, and keeps the reader's choice in the address, the links and the tab.

const root = document.documentElement;
const STORED = 'locklab-language';

/** @param {string | null} language */
function show(language) {
  if (language !== 'en' && language !== 'zh') return;
  root.lang = language;
  root.dataset.lang = language;
  document.title = document.querySelector('title')?.dataset[language] ?? document.title;
  for (const link of document.querySelectorAll('a:not([href^="#"])')) {
    /** @type {HTMLAnchorElement} */ (link).search = `lang=${language}`;
  }
  history.replaceState(null, '', `?lang=${language}${location.hash}`);
  sessionStorage.setItem(STORED, language);
}

document.getElementById('language')?.addEventListener('click', () => show(root.lang === 'zh' ? 'en' : 'zh'));

// Back may lead to an address from before the choice.
const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
const chosen = visit.type === 'navigate' ? null : sessionStorage.getItem(STORED);
show(chosen ?? new URLSearchParams(location.search).get('lang'));
window.addEventListener('pageshow', ({ persisted }) => persisted && show(sessionStorage.getItem(STORED)));

export {};
