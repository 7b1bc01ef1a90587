// The matrix is one stop for Tab, and the arrow keys move among its links.

const frame = /** @type {HTMLElement} */ (document.querySelector('.matrix'));
const cells = [...frame.querySelectorAll('tbody tr')].map((row) => [...row.querySelectorAll('td')]);
const links = [...frame.querySelectorAll('a')];
const MOVES = new Map([['ArrowLeft', [0, -1]], ['ArrowRight', [0, 1]], ['ArrowUp', [-1, 0]], ['ArrowDown', [1, 0]]]);

/** @param {Element | undefined} stop */
function makeTheStop(stop) {
  for (const link of links) link.tabIndex = link === stop ? 0 : -1;
}

/**
 * The nearest link that way: down the column, or in the next cell of the row that has one.
 * @param {HTMLAnchorElement} from
 * @param {number[]} move
 */
function neighbour(from, [down, right]) {
  const own = /** @type {HTMLTableCellElement} */ (from.closest('td'));
  const row = cells.findIndex((all) => all.includes(own));
  const column = cells[row].indexOf(own);
  if (down !== 0) {
    const inColumn = cells.flatMap((all) => [...all[column].querySelectorAll('a')]);
    return inColumn[inColumn.indexOf(from) + down];
  }
  const beyond = right > 0 ? cells[row].slice(column + 1) : cells[row].slice(0, column).reverse();
  return beyond.map((cell) => cell.querySelector('a')).find(Boolean);
}

frame.addEventListener('keydown', (event) => {
  const move = MOVES.get(event.key);
  if (!move || event.altKey || !(event.target instanceof HTMLAnchorElement)) return;
  const next = neighbour(event.target, move);
  if (!next) return;
  event.preventDefault();
  makeTheStop(next);
  next.focus();
});
makeTheStop(links[0]);
if (links.length > 0) frame.removeAttribute('tabindex');

export {};
