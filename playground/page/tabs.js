// The tabs beside the editor.
import { all, one } from './dom.js';

const tabs = all('#tabs [role="tab"]');

export const chosenTab = () => one('#tabs [aria-selected="true"]').dataset.panel ?? '';

/** @param {string} panel */
export function chooseTab(panel) {
  for (const tab of tabs) {
    const isChosen = tab.dataset.panel === panel;
    tab.setAttribute('aria-selected', String(isChosen));
    tab.tabIndex = isChosen ? 0 : -1;
    one(`#${tab.dataset.panel}`).hidden = !isChosen;
  }
  dispatchEvent(new Event('tabchosen'));
}

/** On a phone the tabs are below the editor. @param {string} panel */
export function showTab(panel) {
  chooseTab(panel);
  one('#results').scrollIntoView({ block: 'nearest' });
}

for (const tab of tabs) {
  tab.id = `tab-${tab.dataset.panel}`;
  tab.setAttribute('aria-controls', tab.dataset.panel ?? '');
  one(`#${tab.dataset.panel}`).setAttribute('aria-labelledby', tab.id);
  tab.addEventListener('click', () => chooseTab(tab.dataset.panel ?? ''));
  tab.addEventListener('keydown', ({ key }) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const shown = tabs.filter((it) => it.offsetParent);
    const next = direction && shown.at((shown.indexOf(tab) + direction) % shown.length);
    if (!next) return;
    next.click();
    next.focus();
  });
}
