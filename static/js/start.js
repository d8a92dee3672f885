// Starts the lesson's worker at once. An embed waits to be seen.

import { PythonWorker } from "./python.js";
import { connectSharedWorker } from "./sharing.js";

const root = document.documentElement;
const isEmbed = root.dataset.embed !== undefined;
const inView = new Promise((resolve) => {
  if (!isEmbed) resolve();
  else new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && resolve()).observe(root);
});

const connectWhenVisible = () => inView.then(() => connectSharedWorker(() => lessonWorker.stop()));

export const lessonWorker = new PythonWorker(isEmbed ? connectWhenVisible : undefined);
lessonWorker.start().catch(() => {}); // the first request reports a failure
