// Tells a browser that cannot run the lesson so. This is a classic script in ES5, which any browser can read.

(function () {
  var needed = [
    window.WebAssembly && WebAssembly.Tag,
    window.OffscreenCanvas,
    window.MathMLElement,
    window.AbortSignal && AbortSignal.timeout,
    HTMLScriptElement.supports && HTMLScriptElement.supports("importmap"),
    window.CSS && CSS.supports("selector(:has(a))")
  ];
  if (needed.every(Boolean)) return;

  var panel = document.querySelector(".alert");
  var retry = panel.querySelector(".when-failed");
  retry.parentNode.removeChild(retry);
  panel.querySelector("[data-dismiss]").onclick = function () {
    panel.setAttribute("hidden", "");
  };

  // This replaces the page's own notice, because the modules may fail too.
  window.scriptsFailed = function () {
    document.documentElement.setAttribute("data-state", "failed");
    panel.removeAttribute("hidden");
    panel.querySelector("[role=alert]").textContent =
      "This browser is too old for the live figures, or has WebAssembly turned off. " +
      "They need Chrome or Edge 112, Firefox 121, Safari or iOS 16.4, or later. You can still read the lesson.";
  };
  window.scriptsFailed();
})();
