// A snapshot is Python's memory with the lesson already imported. Restoring it replaces a second of start-up.
// The build takes it and the browser restores it, and both must lay out memory in the same way.

const LINKED_BYTES = 16 << 20;

/** The words of memory below the stack, and those from above it up to `end`. */
function regions(module, end) {
  const [low, high] = [module._emscripten_stack_get_end() >> 2, module._emscripten_stack_get_base() >> 2];
  return [module.HEAPU32.subarray(0, low), module.HEAPU32.subarray(high, end >> 2)];
}

function copyOf([below, above]) {
  const words = new Uint32Array(below.length + above.length);
  words.set(below);
  words.set(above, below.length);
  return words;
}

/** The word that points to Python's trampoline. It holds 0 on iOS, and where WebAssembly has no garbage collection. */
const trampolineWord = (module) =>
  (module.__PyRuntime + module.HEAPU32[module.__PyEM_EMSCRIPTEN_TRAMPOLINE_OFFSET >> 2]) >> 2;

/** Links the compiled extensions before Python exists, so that they always land at the same addresses. */
export async function link(module, names, binaries) {
  // With or without a trampoline, its slot is taken and the checksum is the same.
  const word = trampolineWord(module);
  const trampoline = module.HEAPU32[word];
  if (!trampoline) module.wasmTable.grow(1);
  module.HEAPU32[word] = 0;
  for (const [index, name] of names.entries()) {
    const [path, flags] = [`/lib/${name}.so`, { loadAsync: true, nodelete: true }];
    module.preloadedWasm[path] = await module.loadWebAssemblyModule(binaries[index], flags, path, {});
  }
  module._emscripten_stack_init();
  const words = copyOf(regions(module, LINKED_BYTES));
  let checksum = module.wasmTable.length;
  for (let at = 0; at < words.length; at++) checksum = (Math.imul(checksum, 31) + words[at]) | 0;
  return { words, checksum, trampoline };
}

/** A snapshot holds only its difference from the freshly linked memory. This takes that out, or puts it back. */
function toggled(words, linked) {
  for (let at = 0; at < linked.words.length; at++) words[at] ^= linked.words[at];
  return words;
}

export const capture = (module, end, linked) => toggled(copyOf(regions(module, end)), linked);

export function restore(module, end, linked, difference) {
  module.growMemory(end);
  const [words, [below, above]] = [toggled(difference, linked), regions(module, end)];
  below.set(words.subarray(0, below.length));
  above.set(words.subarray(below.length));
  module.HEAPU32[trampolineWord(module)] = linked.trampoline;
}

/** Wraps Pyodide's module factory, so that `prepare` runs just before Python would start. */
export function withStep(createModule, prepare) {
  return (settings) =>
    new Promise((resolve, reject) => {
      settings.preRun.push((module) => {
        module.addRunDependency("link");
        prepare(module).then(() => module.removeRunDependency("link"), reject);
      });
      createModule(settings).then(resolve, reject);
    });
}
