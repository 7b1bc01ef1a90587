// Steps through a run. The page already holds all of it: this only points at one line of the story, in
// the timeline, the table, the servers' state and the design's source, and keeps that line in the address.

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

const [scroller] = all('#scroller');
const [caption] = all('#caption');
const [names] = all('.timeline .names');
const rows = all('#steps tbody tr');
const columns = all('.timeline .column');
const sourceLines = all('#source li');
const stateRows = /** @type {HTMLTemplateElement} */ (all('#state-rows')[0]).content.children;
const [excerpt] = all('#excerpt ol');

const LINES_AROUND = 2;

let current = -1;

/** @param {HTMLElement} row */
function showCaption(row) {
  const [number, time, text] = row.children;
  const when = document.createElement('span');
  when.className = 'when';
  when.textContent = number.textContent ? `#${number.textContent} · ${time.textContent}` : time.textContent;
  caption.replaceChildren(when, ...text.cloneNode(true).childNodes);
}

/** @param {HTMLElement} row */
function showState(row) {
  all('#state')[0].replaceChildren(...(row.dataset.state ?? '').split(',').map((entry) => {
    const [place, timeLeft] = entry.split('=');
    const copy = /** @type {HTMLElement} */ (stateRows[Number(place)].cloneNode(true));
    copy.querySelector('.ttl')?.append(timeLeft);
    return copy;
  }));
  all('#servers')[0].scrollTop = all('#state .changed')[0]?.offsetTop ?? 0;
}

/** @param {number} designLine from 1; 0 if no line acted */
function showExcerpt(designLine) {
  const first = Math.max(1, designLine - LINES_AROUND);
  const lines = designLine > 0 ? sourceLines.slice(first - 1, designLine + LINES_AROUND) : [];
  excerpt.setAttribute('start', String(first));
  excerpt.replaceChildren(...lines.map((line) => line.cloneNode(true)));
  all('#excerpt [aria-current]').forEach((line) => line.parentElement?.parentElement?.scrollTo(0, line.offsetTop - 40));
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
  all('#inspector')[0].hidden = false;
  showCaption(row);
  showState(row);
  showExcerpt(Number(row.dataset.designLine));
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

/** @param {string} name @param {string} type @param {string} text */
function save(name, type, text) {
  const link = document.createElement('a');
  link.download = name;
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.click();
}

function timelineFile() {
  const picture = /** @type {SVGSVGElement} */ (all('.timeline')[0].cloneNode(true));
  picture.dataset.lang = document.documentElement.lang;
  picture.querySelector('[aria-current]')?.removeAttribute('aria-current');
  picture.querySelector('.names')?.removeAttribute('transform');
  return `${new XMLSerializer().serializeToString(picture)}\n`;
}

all('#save-trace')[0].addEventListener('click', () => save('run.json', 'application/json', all('#trace')[0].textContent ?? ''));
all('#save-timeline')[0].addEventListener('click', () => save('timeline.svg', 'image/svg+xml', timelineFile()));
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
