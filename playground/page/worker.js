// A worker is sent the engine, then one request, and is ended by the page once it has answered.
import createEngine from 'locklab:engine';
import { startEngine } from './call.js';

/** @returns {Promise<any>} */
const nextMessage = () => new Promise((resolve) => { self.onmessage = ({ data }) => resolve(data); });

async function serve() {
  const module = await nextMessage();
  const [{ request, files }, call] = await Promise.all([nextMessage(), startEngine({ createEngine, module }, (message) => postMessage(message))]);
  await call(request, files);
}

serve().catch((error) => postMessage({ failure: String(error) }));
