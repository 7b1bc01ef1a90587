// Sorts the class's table by the column whose heading was clicked.

const table = /** @type {HTMLTableElement} */ (document.querySelector('#grades table'));
const headings = [...table.rows[0].cells];

/**
 * @param {HTMLTableCellElement} one
 * @param {HTMLTableCellElement} other
 */
function compare(one, other) {
  if (one.dataset.key) return Number(one.dataset.key) - Number(other.dataset.key);
  return one.innerText.localeCompare(other.innerText, 'zh', { numeric: true });
}

for (const [column, heading] of headings.entries()) {
  heading.addEventListener('click', () => {
    const sign = heading.ariaSort === 'ascending' ? -1 : 1;
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = sign > 0 ? 'ascending' : 'descending';
    const students = [...table.tBodies];
    table.append(...students.sort((one, other) => sign * compare(one.rows[0].cells[column], other.rows[0].cells[column])));
  });
}

export {};
