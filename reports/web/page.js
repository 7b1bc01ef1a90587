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
}

document.getElementById('language')?.addEventListener('click', () => {
  show(root.lang === 'zh' ? 'en' : 'zh');
  sessionStorage.setItem(STORED, root.lang);
});

// Back leads to an address from before the choice.
window.addEventListener('pageshow', ({ persisted }) => {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  if (persisted || visit.type === 'back_forward') show(sessionStorage.getItem(STORED));
});

show(new URLSearchParams(location.search).get('lang'));

export {};
