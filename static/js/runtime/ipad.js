// Pyodide avoids a WebAssembly helper that crashes iOS. An iPad calls itself a Mac, and Pyodide sees through that by its
// touch screen, which a worker cannot ask about. So in a worker, WebKit on any Mac is taken for an iPad.

const { userAgent } = navigator;
if (/Macintosh.*AppleWebKit/.test(userAgent) && !userAgent.includes("Chrome/"))
  Object.defineProperty(navigator, "userAgent", { value: `${userAgent} iPad` });
