// A snapshot is full of function pointers, which are slots in one table. So every engine must fill that table alike.
// The linker gives an export a new slot unless it finds the same object in the table, and in WebKit it never does.
// The build therefore notes where each export is, and the browser puts that very object there before the linker looks.

/** Until the result is called, `visit` sees the exports of Pyodide and then of each library, before they are linked. */
function watchInstances(visit) {
  const { Instance, instantiate } = WebAssembly;
  function seen(result, imports) {
    const { exports } = result.instance ?? result;
    const isLinked = imports?.["GOT.func"];
    if (isLinked)
      visit(Object.values(exports), exports.__indirect_function_table ?? imports.env.__indirect_function_table);
    return result;
  }
  WebAssembly.instantiate = async (source, imports) => seen(await instantiate(source, imports), imports);
  WebAssembly.Instance = new Proxy(Instance, {
    construct: (_, [module, imports]) => seen(new Instance(module, imports), imports),
  });
  return () => Object.assign(WebAssembly, { Instance, instantiate });
}

/** Adds to `slots`, for each module, the slot of each export, or 0 if it has none. */
export const noteSlots = (slots) =>
  watchInstances((exports, table) => {
    const slotOf = new Map(Array.from({ length: table.length }, (_, slot) => [table.get(slot), slot]));
    slots.push(exports.map((each) => slotOf.get(each) ?? 0));
  });

export function fillSlots(slots) {
  const waiting = [...slots];
  return watchInstances((exports, table) => {
    const own = waiting.shift();
    const first = own.findIndex(Boolean);
    if (first < 0 || table.get(own[first]) === exports[first]) return; // this engine needs no help
    own.forEach((slot, at) => {
      if (slot) table.set(slot, exports[at]);
    });
  });
}
