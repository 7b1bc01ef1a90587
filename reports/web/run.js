// Steps through a run. The page already holds all of it: this only points at one line of the story, in
// the timeline, the table, the servers' state and the design's source, and keeps that line in the address.

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

const [scroller] = all('#scroller');
const [caption] = all('#caption');
const [names] = all('.timeline .names');
const rows = all('#steps tbody tr');
const columns = all('.timeline .column');
const sourceLines = new Map(all('#source li').map((line) => [Number(line.getAttribute('value')), line]));
const [stateRows, changes] = ['#state-rows', '#changes'].map((id) => /** @type {HTMLTemplateElement} */ (all(id)[0]).content.children);
const [excerpt] = all('#excerpt ol');

const LINES_AROUND = 2;
const STEP_BY_KEY = new Map([['ArrowLeft', -1], ['PageUp', -1], ['ArrowRight', 1], ['PageDown', 1]]);

/** A step's address is its number. The notes that follow step 3 are 3.1, 3.2 and so on. */
const addresses = (() => {
  let step = '0';
  let notes = 0;
  return rows.map((row) => {
    const number = row.children[0].textContent;
    [step, notes] = number ? [number, 0] : [step, notes + 1];
    return `#at-${step}${notes > 0 ? `.${notes}` : ''}`;
  });
})();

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
    const [place, change, timeLeft] = entry.split(':');
    const copy = /** @type {HTMLElement} */ (stateRows[Number(place)].cloneNode(true));
    copy.querySelector('.ttl')?.append(timeLeft);
    const mark = /** @type {HTMLElement} */ (copy.appendChild(changes[Number(change)].cloneNode(true)));
    [copy.className, mark.className] = [mark.className, ''];
    return copy;
  }));
  all('#servers')[0].scrollTop = all('#state .changed')[0]?.offsetTop ?? 0;
}

/** @param {number} designLine from 1; 0 if no line acted */
function showExcerpt(designLine) {
  const near = [...sourceLines].filter(([number]) => designLine > 0 && Math.abs(number - designLine) <= LINES_AROUND);
  excerpt.replaceChildren(...near.map(([, line]) => line.cloneNode(true)));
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
  for (const element of [row, columns[line], sourceLines.get(Number(row.dataset.line))]) {
    element?.setAttribute('aria-current', 'step');
  }
  all('#inspector')[0].hidden = false;
  showCaption(row);
  showState(row);
  showExcerpt(Number(row.dataset.line));
  scrollIntoTimeline(columns[line]);
  dispatchEvent(new CustomEvent('locklab-moved', { detail: { place: addresses[line], line: Number(row.dataset.line) } }));
}

/** One who steps while reading the table stays there. @param {number} direction */
function step(direction) {
  const [picture] = all('.picture');
  const was = picture.getBoundingClientRect();
  choose(current + direction);
  if (was.bottom > 0 && picture.offsetHeight <= innerHeight) picture.scrollIntoView({ block: 'nearest' });
}

/** A step that is folded into a repeat leads to the last that is shown before it. @param {string} place */
function chooseByAddress(place) {
  const asked = Number(/^#at-(\d+)$/.exec(place)?.[1]);
  const line = addresses.indexOf(place);
  choose(line >= 0 ? line : addresses.map((address) => Number(address.slice(4)) <= asked).lastIndexOf(true));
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
  for (const part of picture.querySelectorAll(`.column, tspan:not(.${document.documentElement.lang})`)) part.remove();
  for (const part of picture.querySelectorAll('tspan')) part.replaceWith(...part.childNodes);
  for (const part of picture.querySelectorAll('[transform]')) part.removeAttribute('transform');
  for (const name of ['style', 'aria-hidden']) picture.removeAttribute(name);
  const style = document.createElementNS(picture.namespaceURI, 'style');
  style.textContent = all('#plain-style')[0].textContent;
  picture.prepend(style);
  return `${new XMLSerializer().serializeToString(picture)}\n`;
}

all('#save-trace')[0].addEventListener('click', () => save('run.json', 'application/json', all('#trace')[0].textContent ?? ''));
all('#save-timeline')[0].addEventListener('click', () => save('timeline.svg', 'image/svg+xml', timelineFile()));
for (const [line, row] of rows.entries()) {
  for (const element of [row, columns[line]]) element.addEventListener('click', () => choose(line));
}
all('#previous')[0].addEventListener('click', () => step(-1));
all('#next')[0].addEventListener('click', () => step(1));
document.addEventListener('keydown', (event) => {
  const direction = STEP_BY_KEY.get(event.key);
  if (!direction || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // Past either end a remote goes on to scroll the page, and a listing scrolls sideways.
  const inListing = event.key.startsWith('Arrow') && document.activeElement?.matches('.listing');
  if (inListing || !rows[current + direction]) return;
  event.preventDefault();
  step(direction);
});
addEventListener('locklab-go', (event) => chooseByAddress(/** @type {CustomEvent} */ (event).detail));

export {};
