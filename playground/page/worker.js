// A worker answers one request, and is then ended by the page.
import createEngine from 'locklab:engine';
import { call } from './call.js';

self.onmessage = ({ data: { module, request, files } }) => {
  call({ createEngine, module }, request, files, (message) => postMessage(message))
    .catch((error) => postMessage({ failure: String(error) }));
};
