// Optional, for a page that embeds flagpca's figures: makes each iframe as tall as its figure.

addEventListener("message", ({ data, source }) => {
  if (data?.subject !== "lti.frameResize" || !(data.height > 0 && data.height < 10_000)) return;
  for (const frame of document.querySelectorAll('iframe[src*="embed="]')) {
    if (frame.contentWindow === source) frame.style.height = `${Number(data.height)}px`;
  }
});
