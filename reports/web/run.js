// Steps through a run. The page already holds all of it: this only points at one line of the story, in
// the timeline, the table and the design's source, and keeps that line in the address.

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

const [scroller] = all('#scroller');
const [caption] = all('#caption');
const [names] = all('.timeline .names');
const rows = all('#steps tbody tr');
const columns = all('.timeline .column');
const sourceLines = all('#source li');

let current = -1;

/** @param {HTMLElement} row */
function showCaption(row) {
  const [number, time, text] = row.children;
  const when = document.createElement('span');
  when.className = 'when';
  when.textContent = number.textContent ? `#${number.textContent} · ${time.textContent}` : time.textContent;
  caption.replaceChildren(when, ...text.cloneNode(true).childNodes);
}

/** @param {Element} column */
function scrollIntoTimeline(column) {
  const { left, right } = column.getBoundingClientRect();
  const from = names.getBoundingClientRect().right;
  const to = scroller.getBoundingClientRect().right;
  if (left < from || right > to) scroller.scrollLeft += (left + right - from - to) / 2;
}

/** @param {number} line */
function choose(line) {
  const row = rows[line];
  if (!row) return;
  current = line;
  for (const element of all('[aria-current]')) element.removeAttribute('aria-current');
  for (const element of [row, columns[line], sourceLines[Number(row.dataset.designLine) - 1]]) {
    element?.setAttribute('aria-current', 'step');
  }
  showCaption(row);
  scrollIntoTimeline(columns[line]);
  history.replaceState(null, '', `#at-${line + 1}`);
}

function chooseFromAddress() {
  choose(Number(/^#at-(\d+)$/.exec(location.hash)?.[1]) - 1);
}

function keepNamesInView() {
  const picture = /** @type {SVGSVGElement} */ (scroller.firstElementChild);
  const scale = picture.getBoundingClientRect().width / picture.viewBox.baseVal.width;
  names.setAttribute('transform', `translate(${scroller.scrollLeft / scale})`);
}

for (const [line, row] of rows.entries()) {
  for (const element of [row, columns[line]]) element.addEventListener('click', () => choose(line));
}
all('#previous')[0].addEventListener('click', () => choose(current - 1));
all('#next')[0].addEventListener('click', () => choose(current + 1));
document.addEventListener('keydown', (event) => {
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!direction || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  choose(current + direction);
});
scroller.addEventListener('scroll', keepNamesInView);
window.addEventListener('hashchange', chooseFromAddress);
chooseFromAddress();

export {};
