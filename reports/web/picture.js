// Keeps the names and labels of a timeline in view as it scrolls, and breaks it into rows for print.

const LABEL_INSET = 6;
const PRINT_SCALE = 0.86; // the smallest text, of 11 px, is then over 7 pt
const PRINT_WIDTH = 670 / PRINT_SCALE; // fits A4 and Letter

/** @param {Element} element @param {string} name */
const number = (element, name) => Number(element.getAttribute(name));

/** @param {Element} box */
const rightEdge = (box) => number(box, 'x') + number(box, 'width');

/** @param {SVGSVGElement} picture */
const namesWidth = (picture) => rightEdge(/** @type {Element} */ (picture.querySelector('.names .paper')));

/** @param {SVGSVGElement} picture */
const labelsOf = (picture) => /** @type {SVGTextElement[]} */ ([...picture.querySelectorAll('.bar .label')]);

/**
 * Moves the names to `left`, and each label along its bar to stay clear of them.
 * @param {SVGSVGElement} picture
 * @param {number} left
 * @param {number[]} lengths of the labels
 */
function showFrom(picture, left, lengths) {
  picture.querySelector('.names')?.setAttribute('transform', `translate(${left})`);
  const clear = left + namesWidth(picture) + LABEL_INSET;
  for (const [place, label] of labelsOf(picture).entries()) {
    const last = rightEdge(/** @type {Element} */ (label.previousElementSibling)) - lengths[place] - 2;
    label.setAttribute('transform', `translate(${Math.max(0, Math.min(clear, last) - number(label, 'x'))})`);
  }
}

/** @param {SVGSVGElement} picture */
const labelLengths = (picture) => labelsOf(picture).map((label) => label.getComputedTextLength());

/**
 * Where each row begins and ends. No step is cut in two.
 * @param {SVGSVGElement} picture
 */
function rowsOf(picture) {
  const names = namesWidth(picture);
  const edges = [...picture.querySelectorAll('.column, .gap')].flatMap((box) => [number(box, 'x'), rightEdge(box)]);
  const end = picture.viewBox.baseVal.width;
  const rows = [];
  for (let from = names; from < end;) {
    const farthest = from + PRINT_WIDTH - names;
    const fitting = [...edges, end].filter((edge) => edge > from && edge <= farthest);
    const to = fitting.length > 0 ? Math.max(...fitting) : farthest;
    rows.push({ left: from - names, width: to - from + names });
    from = to;
  }
  return rows;
}

/** @param {SVGSVGElement} picture */
function printedRows(picture) {
  const { height } = picture.viewBox.baseVal;
  const lengths = labelLengths(picture);
  const printed = Object.assign(document.createElement('div'), { className: 'printed' });
  for (const { left, width } of rowsOf(picture)) {
    const row = printed.appendChild(/** @type {SVGSVGElement} */ (picture.cloneNode(true)));
    row.setAttribute('viewBox', `${left} 0 ${width} ${height}`);
    row.setAttribute('width', String(width * PRINT_SCALE));
    row.setAttribute('height', String(height * PRINT_SCALE));
    showFrom(row, left, lengths);
    for (const box of row.querySelectorAll('.mark .box, .bar .box')) {
      if (rightEdge(box) <= left + namesWidth(row) || number(box, 'x') >= left + width) box.parentElement?.remove();
    }
  }
  return printed;
}

const pictures = /** @type {SVGSVGElement[]} */ ([...document.querySelectorAll('.scroller .timeline')]);
const removePrinted = () => document.querySelectorAll('.printed').forEach((printed) => printed.remove());

for (const picture of pictures) {
  const scroller = /** @type {HTMLElement} */ (picture.parentElement);
  scroller.addEventListener('scroll', () => {
    const scale = picture.getBoundingClientRect().width / picture.viewBox.baseVal.width;
    if (scale > 0) showFrom(picture, scroller.scrollLeft / scale, labelLengths(picture));
  });
}
window.addEventListener('beforeprint', () => {
  removePrinted();
  for (const picture of pictures) picture.parentElement?.after(printedRows(picture));
});
window.addEventListener('afterprint', removePrinted);

export {};
