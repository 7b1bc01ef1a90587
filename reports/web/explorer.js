// Walks the game that the page embeds. It knows no rule: every position and every word is locklab's.

/** @typedef {[button: number, story: number, next: number, cause?: number]} Turn */
/** @typedef {[toWin: number, cells: number[], turns: Turn[]]} Position */

/** @param {string} selector */
const one = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {Position[]} */
const positions = JSON.parse(one('#positions').textContent ?? '');
const pieces = [.../** @type {HTMLTemplateElement} */ (one('#pieces')).content.children];
const [ruler, ...lanes] = document.querySelectorAll('#lanes tr');

/** @type {Turn[]} */
const played = [];

/** @param {number} number */
const piece = (number) => /** @type {HTMLElement} */ (pieces[number].cloneNode(true));
const visited = () => [0, ...played.map(([, , next]) => next)].map((place) => positions[place]);
const here = () => visited()[played.length];

/** A lane's bar goes on for as long as its cell stays the same, but for a detail such as a TTL. */
function drawLanes() {
  let elapsed = 0;
  ruler.replaceChildren(ruler.children[0], ...[undefined, ...played].map((turn, number) => {
    const { kind, passes } = turn ? piece(turn[0]).dataset : { kind: '', passes: '0' };
    elapsed += Number(passes);
    const head = Object.assign(document.createElement('th'), { scope: 'col', className: kind });
    head.textContent = `${number} · ${elapsed / 1000}s`;
    return head;
  }));
  for (const [lane, row] of lanes.entries()) {
    row.replaceChildren(row.children[0]);
    let last = '';
    for (const [, cells] of visited()) {
      const cell = piece(cells[lane]);
      const look = `${cell.className} ${cell.querySelector('span')?.textContent}`;
      const bar = /** @type {HTMLTableCellElement} */ (
        look === last ? row.lastElementChild : row.appendChild(document.createElement('td')));
      bar.colSpan += look === last ? 1 : 0;
      bar.replaceChildren(cell);
      last = look;
    }
  }
  one('#lanes').scrollLeft = one('#lanes').scrollWidth;
}

function drawStory() {
  one('#story').replaceChildren(...played.map(([, story]) => {
    const item = document.createElement('li');
    item.append(piece(story));
    return item;
  }));
  const latest = played.slice(-1).map(([, story]) => piece(story));
  one('#latest').replaceChildren(...latest);
  document.querySelector('#code [aria-current]')?.removeAttribute('aria-current');
  document.querySelector(`#code li[value="${Number(latest[0]?.dataset.line)}"]`)?.setAttribute('aria-current', 'step');
}

function drawMoves() {
  const [toWin, , turns] = here();
  for (const group of document.querySelectorAll('#moves [data-for]')) group.replaceChildren();
  for (const turn of turns) {
    const button = piece(turn[0]);
    button.dataset.toWin = String(positions[turn[2]][0]);
    button.addEventListener('click', (event) => {
      // The second click of a double click lands on a move of the next turn.
      if (event.detail > 1) return;
      played.push(turn);
      draw();
      (document.querySelector('#moves button') ? one('#moves button') : one('#undo')).focus({ preventScroll: true });
      document.querySelector('#won:not([hidden]), #over:not([hidden])')?.scrollIntoView({ block: 'nearest' });
    });
    one(`[data-for="${button.dataset.kind}"]`).append(button);
  }
  one('#moves').hidden = turns.length === 0;
  one('#time-stands').hidden = one('[data-for="time"]').childElementCount > 0;
  for (const id of ['#undo', '#restart']) one(id).toggleAttribute('disabled', played.length === 0);
  one('#hint').toggleAttribute('disabled', toWin === 0);
  const cause = played[played.length - 1]?.[3];
  one('#cause').replaceChildren(...cause === undefined ? [] : [piece(cause)]);
  if (turns.length === 0) notify(toWin === 0 ? 'won' : 'over');
}

/**
 * Shows that notice alone.
 * @param {string} id
 * @param {number} [count]
 */
function notify(id, count) {
  for (const notice of document.querySelectorAll('.notice')) notice.toggleAttribute('hidden', notice.id !== id);
  if (count !== undefined) one(`#${id} b`).textContent = String(count);
}

function draw() {
  notify(positions[0][0] < 0 ? 'cannot-win' : '');
  drawLanes();
  drawStory();
  drawMoves();
  const places = played.map((turn, number) => visited()[number][2].indexOf(turn));
  const place = places.length > 0 ? `#turns-${places.join('.')}` : '#';
  const line = Number(one('#latest').querySelector('[data-line]')?.getAttribute('data-line') ?? 0);
  dispatchEvent(new CustomEvent('locklab-moved', { detail: { place, line } }));
}

/** @param {string} address */
function playFromAddress(address) {
  played.length = 0;
  for (const place of /^#turns-([\d.]+)$/.exec(address)?.[1].split('.') ?? []) {
    const turn = here()[2][Number(place)];
    if (!turn) break;
    played.push(turn);
  }
  draw();
}

function hint() {
  const backwards = visited().map(([toWin]) => toWin).reverse();
  const toUndo = backwards.findIndex((toWin) => toWin >= 0);
  if (toUndo < 0) return notify('cannot-win');
  if (toUndo > 0) return notify('undo-to-win', toUndo);
  notify('hinted', backwards[0]);
  const move = one(`#moves [data-to-win="${backwards[0] - 1}"]`);
  move.classList.add('hinted');
  return move.scrollIntoView({ block: 'nearest' });
}

one('#hint').addEventListener('click', hint);
one('#undo').addEventListener('click', () => {
  played.pop();
  draw();
});
one('#restart').addEventListener('click', () => {
  played.length = 0;
  draw();
});
addEventListener('locklab-go', (event) => playFromAddress(/** @type {CustomEvent} */ (event).detail));

export {};
