/* Sorting and searching tables, and keeping a cited claim's tip on screen. Pages work without this. */
(() => {
  "use strict";

  const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

  function addSorting(table) {
    const headers = [...table.tHead.rows[0].cells];
    const body = table.tBodies[0];
    if (body.rows.length < 2) return;
    headers.forEach((header, column) => {
      const button = Object.assign(document.createElement("button"), { type: "button" });
      button.append(...header.childNodes);
      header.append(button);
      button.addEventListener("click", () => {
        const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
        for (const other of headers) other.removeAttribute("aria-sort");
        header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
        const keyed = [...body.rows].map((row) => {
          const cell = row.cells[column];
          return [cell.dataset.sort ?? cell.textContent.trim(), row];
        });
        keyed.sort(([a], [b]) => sign * collator.compare(a, b));
        for (const [, row] of keyed) body.append(row);
      });
    });
  }

  function addSearch(tools, table) {
    const rows = [...table.tBodies[0].rows].map((row) => [row.textContent.toLowerCase(), row]);
    tools.querySelector("input").addEventListener("input", ({ target }) => {
      const words = target.value.toLowerCase().split(/\s+/).filter(Boolean);
      for (const [text, row] of rows) row.hidden = !words.every((word) => text.includes(word));
      const shown = rows.filter(([, row]) => !row.hidden).length;
      tools.querySelector("[role=status]").textContent = words.length ? `${shown} / ${rows.length}` : "";
    });
    tools.hidden = false;
  }

  function addTips() {
    const place = ({ target }) => {
      const tip = target.closest?.(".evidence-mention")?.querySelector(".evidence-tip");
      if (!tip || tip.contains(target)) return;
      tip.parentElement.removeAttribute("data-dismissed");
      tip.style.translate = "";
      const beyond = tip.getBoundingClientRect().right + 12 - document.documentElement.clientWidth;
      if (beyond > 0) tip.style.translate = `${-beyond}px`;
    };
    document.addEventListener("pointerover", place);
    document.addEventListener("focusin", place);
    document.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      for (const open of document.querySelectorAll(".evidence-mention:is(:hover, :focus-within)")) {
        open.toggleAttribute("data-dismissed", true);
      }
    });
  }

  function start() {
    for (const holder of document.querySelectorAll(".evidence-table[data-sortable]")) {
      const table = holder.querySelector("table");
      const tools = holder.querySelector(".evidence-tools");
      addSorting(table);
      if (tools) addSearch(tools, table);
    }
    addTips();
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
