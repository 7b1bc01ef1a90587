// Switches the page's language, and carries the reader's choice along its links.

const root = document.documentElement;

/** @param {string} language */
function show(language) {
  root.lang = language;
  root.dataset.lang = language;
  document.title = document.querySelector('title')?.dataset[language] ?? document.title;
  for (const link of document.querySelectorAll('a')) {
    if (!link.hash) link.search = `lang=${language}`;
  }
}

document.getElementById('language')?.addEventListener('click', () => show(root.lang === 'zh' ? 'en' : 'zh'));

const asked = new URLSearchParams(location.search).get('lang');
if (asked === 'en' || asked === 'zh') show(asked);

export {};
