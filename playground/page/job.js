// One long piece of work at a time, with its progress and a button that stops it.
import { button, fill, make } from './dom.js';
import { WORDS, filled } from './words.js';

export class Job {
  /** @type {AbortController | undefined} */
  #running;
  #text = make('span', {});
  #bar = make('progress', { ariaHidden: 'true' });

  /** @param {HTMLElement} place */
  constructor(place) {
    this.place = fill(place, this.#bar, this.#text, button(WORDS.stop, () => this.#running?.abort('stopped'), 'stop'));
    place.hidden = true;
  }

  /** @param {Progress} progress */
  show({ unit, done, total }) {
    if (done < total) Object.assign(this.#bar, { max: total, value: done });
    else this.#bar.removeAttribute('value');
    fill(this.#text, filled(WORDS.progress[unit], done.toLocaleString('en'), total.toLocaleString('en')));
  }

  /** Ends what is running, whose result is no longer wanted. */
  drop() { this.#running?.abort('dropped'); }

  /**
   * It drops any earlier work.
   * @param {(signal: AbortSignal) => Promise<void>} work
   * @param {() => void} onStop is called if the reader stops it
   */
  async run(work, onStop) {
    this.drop();
    const own = new AbortController();
    this.#running = own;
    this.#bar.removeAttribute('value');
    fill(this.#text, WORDS.working);
    this.place.hidden = false;
    try {
      await work(own.signal);
    } catch (error) {
      if (!own.signal.aborted) throw error;
      if (own.signal.reason === 'stopped') onStop();
    } finally {
      if (this.#running === own) [this.#running, this.place.hidden] = [undefined, true];
    }
  }
}
