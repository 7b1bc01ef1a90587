// The controls of the scenario. They give only what the reader has set, so that a design's defaults count.
import { catalogue } from 'locklab:content';
import { fill, make, one } from './dom.js';
import { WORDS } from './words.js';

const USUAL = ['clients', 'attempts', 'lease', 'work', 'budget', 'nodes'];
const LISTS = /** @type {const} */ ([['faults', WORDS.faultsLegend, catalogue.faults], ['property', WORDS.propertiesLegend, catalogue.properties]]);

/** @param {string} list @param {Explained} choice */
const tickBox = (list, { name, term, help }) => make('label', { className: 'choice' },
  make('input', { type: 'checkbox', name: list, value: name }), make('b', {}, term), make('small', {}, help));

/** @param {(typeof catalogue.settings)[number]} setting */
function field({ name, help, choices }) {
  const control = choices.length > 0
    ? make('select', { name }, ...['', ...choices].map((value) => make('option', { value }, value)))
    : make('input', { name, autocomplete: 'off', spellcheck: false });
  return make('label', { className: 'field' }, make('b', {}, name), control, make('small', {}, help));
}

/** @param {string} name @param {string} value */
function summaryOf(name, value) {
  const terms = value.split(',').map((part) => [...catalogue.faults, ...catalogue.properties].find((it) => it.name === part)?.term.zh.split('（')[0]);
  const zh = terms.every(Boolean) ? terms.join('、') : value.replace(/^none$/, '无');
  const labels = /** @type {Record<string, Words>} */ (WORDS.summary);
  return make('span', {}, labels[name] ?? name, ' ', make('b', {}, { en: value.replaceAll(',', ', '), zh }));
}

export class ScenarioForm {
  /** @param {(settings: Settings) => void} onChange */
  constructor(onChange) {
    const fields = catalogue.settings.filter(({ name }) => !LISTS.some(([list]) => list === name));
    const [faults, properties] = LISTS.map(([list, legend, choices]) => make('fieldset', {}, make('legend', {}, legend), ...choices.map((it) => tickBox(list, it))));
    const form = fill(one('#scenario-form'), faults,
      make('fieldset', {}, make('legend', {}, WORDS.sizesLegend), ...fields.filter(({ name }) => USUAL.includes(name)).map(field)),
      properties,
      make('fieldset', {}, make('legend', {}, WORDS.moreLegend), ...fields.filter(({ name }) => !USUAL.includes(name)).map(field)));
    this.controls = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll('input, select')]);
    /** @type {Settings} */
    this.given = {};
    form.addEventListener('input', ({ target }) => {
      const { name, type, value } = /** @type {HTMLInputElement} */ (target);
      this.given = { ...this.given, [name]: type === 'checkbox' ? this.#ticked(name).join(',') || 'none' : value.trim() };
      if (!this.given[name]) delete this.given[name];
      onChange(this.given);
    });
  }

  /** @param {string} list */
  #ticked(list) { return this.controls.filter((it) => it.name === list && it.checked).map((it) => it.value); }

  /** @param {Settings} given */
  open(given) {
    this.given = given;
    for (const control of this.controls) {
      if (control.type === 'checkbox') control.checked = given[control.name]?.split(',').includes(control.value) ?? false;
      else control.value = given[control.name] ?? '';
    }
    fill(one('#summary'), ...Object.entries(given).map(([name, value]) => summaryOf(name, value)));
  }

  /** @param {Settings} whole all that the engine makes of the design and the given settings */
  showWhole(whole) {
    for (const control of this.controls) {
      const value = whole[control.name] ?? '';
      if (control.type === 'checkbox') control.checked = value.split(',').includes(control.value);
      else if (control instanceof HTMLSelectElement) control.options[0].text = control.value ? '' : value;
      else control.placeholder = value;
    }
    const shown = Object.entries({ faults: '', clients: '', ...this.given });
    fill(one('#summary'), ...shown.map(([name, value]) => summaryOf(name, whole[name] ?? value)));
  }
}
