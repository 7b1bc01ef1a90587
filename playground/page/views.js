// Which of the page's views shows.
import { all } from './dom.js';

/** @param {'workbench' | 'level' | 'course' | 'teacher' | 'about'} view */
export function showView(view) {
  document.body.dataset.view = view;
  for (const part of all('[data-in]')) part.hidden = !part.dataset.in?.split(' ').includes(view);
  for (const link of all('#views a')) {
    link.ariaCurrent = link.getAttribute('href') === `#${view === 'level' ? 'course' : view}` ? 'page' : null;
  }
}

export const shownView = () => document.body.dataset.view;
