// A closed menu changes with every key, so "Japan" passes through Jamaica. Where each choice adds something,
// the keys only browse. Enter, leaving the menu, or typing a whole name then chooses.

const PAUSE = 1000; // after which browsers, too, start a new word

export function browseByKeys(menu) {
  let isKeyAtWork = false;
  let isUnsent = false;
  let typed = "";
  let pause;

  function choose() {
    if (isUnsent) menu.dispatchEvent(new Event("change", { bubbles: true }));
  }

  function noteKey() {
    isKeyAtWork = true;
    setTimeout(() => (isKeyAtWork = false));
  }

  function endWord() {
    if (menu.selectedOptions[0]?.text.toLowerCase() === typed.toLowerCase()) choose();
    typed = "";
  }

  menu.addEventListener("change", (event) => {
    isUnsent = event.isTrusted && isKeyAtWork;
    if (isUnsent) event.stopPropagation();
  });
  menu.addEventListener("keydown", (event) => {
    if (event.key === "Escape") [menu.value, isUnsent] = ["", false];
    else if (event.key !== "Enter") noteKey();
    else if (isUnsent) {
      event.preventDefault(); // or the menu would open
      choose();
    }
  });
  menu.addEventListener("keypress", ({ key }) => {
    if (key.length > 1) return;
    noteKey();
    typed += key;
    clearTimeout(pause);
    pause = setTimeout(endWord, PAUSE);
  });
  menu.addEventListener("blur", choose);
}
