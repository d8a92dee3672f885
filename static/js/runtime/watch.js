// When its WebAssembly cannot be loaded, Pyodide only logs a warning and waits for ever.

export function orFailure(starting) {
  const { warn } = console;
  return new Promise((resolve, reject) => {
    console.warn = (first, ...rest) => (first instanceof Error ? reject(first) : warn(first, ...rest));
    starting.then(resolve, reject);
  }).finally(() => {
    console.warn = warn;
  });
}
