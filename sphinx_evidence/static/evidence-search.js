/* Keeps graph labels, buttons and folded evidence out of the snippets on Sphinx's search page. */
document.addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined" || !Search.htmlToText) return;
  const toText = Search.htmlToText;
  Search.htmlToText = (html, ...rest) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    const noise = ".evidence-figure, .evidence-tools, .evidence-tip, .evidence-sign, .evidence-mark, .evidence-foot";
    for (const element of page.querySelectorAll(noise)) element.remove();
    return toText(page.documentElement.outerHTML, ...rest);
  };
});
