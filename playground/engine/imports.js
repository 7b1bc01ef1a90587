// What the engine may call of its host, for Emscripten's linker.
/* global addToLibrary, Module, UTF8ToString */

addToLibrary({
  /** @param {number} text @param {number} size */
  locklab_tell: (text, size) => Module.tell(UTF8ToString(text, size)),
  locklab_tell__deps: ['$UTF8ToString'],
});
