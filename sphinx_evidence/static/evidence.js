/* Sorting and filtering tables, placing tips, and opening folds. Pages work without this. */
(() => {
  "use strict";

  const MARGIN = 12;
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

  /* The address holds the filters of one table: the one that `table` names, or else the first. */
  function addFilters(holder, number) {
    const tools = holder.querySelector(".evidence-tools");
    const [search, ...menus] = tools.querySelectorAll("input, select");
    const fields = [search, ...menus];
    const name = holder.id || String(number);
    const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    // Scripts written without spaces have no word starts to go by.
    const needle = (word) => (/^[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\d]/u.test(word) ? ` ${word}` : word);
    const rows = [...holder.querySelector("tbody").rows].map((row) => {
      const text = [...row.querySelectorAll("p, blockquote, pre")].map((part) => part.textContent).join(" ");
      return [` ${wordsOf(text).join(" ")}`, row];
    });

    function apply() {
      const needles = wordsOf(search.value).map(needle);
      let shown = 0;
      for (const [text, row] of rows) {
        const passes = needles.every((word) => text.includes(word))
          && menus.every((menu) => !menu.value || row.dataset[menu.name].split(" ").includes(menu.value));
        row.toggleAttribute("data-filtered", !passes);
        shown += passes;
      }
      tools.querySelector("[role=status]").textContent = fields.some((field) => field.value) ? `${shown} / ${rows.length}` : "";
    }

    function read() {
      const query = new URLSearchParams(location.search);
      if (query.has("table") ? query.get("table") !== name : number > 0) return;
      for (const field of fields) field.value = query.get(field.name) ?? "";
      for (const menu of menus) if (menu.selectedIndex < 0) menu.value = "";
      apply();
    }

    tools.addEventListener("input", () => {
      apply();
      const address = new URL(location);
      for (const key of ["table", "find", "rating", "flag"]) address.searchParams.delete(key);
      const used = fields.filter((field) => field.value);
      if (number > 0 && used.length) address.searchParams.set("table", name);
      for (const field of used) address.searchParams.set(field.name, field.value);
      history.replaceState(history.state, "", address);
    });
    addEventListener("popstate", read);
    read();
    tools.hidden = false;
  }

  /* Under the words, or over them where there is more room; always inside the window. */
  function place(mention) {
    const tip = mention.querySelector(".evidence-tip");
    if (!tip) return;
    const { clientWidth: width } = document.documentElement;
    const words = mention.firstElementChild.getBoundingClientRect();
    Object.assign(tip.style, { display: "block", position: "fixed", inset: "0 auto auto 0", maxHeight: "" });
    const [above, below] = [words.top - MARGIN, innerHeight - words.bottom - MARGIN];
    const under = tip.offsetHeight <= below || below >= above;
    tip.style.maxHeight = `${under ? below : above}px`;
    tip.style.top = `${under ? words.bottom : words.top - tip.offsetHeight}px`;
    const right = Math.min(width - MARGIN, mention.closest("section, body").getBoundingClientRect().right);
    tip.style.left = `${Math.max(MARGIN, Math.min(words.left, right - tip.offsetWidth))}px`;
    tip.style.display = "";
  }

  function addTips() {
    const mentionAt = (target) => (target.closest?.(".evidence-tip") ? null : target.closest?.(".evidence-mention"));
    const showing = () => document.querySelectorAll(".evidence-mention:is(:hover, :focus-within, [data-open])");
    const show = (mention) => {
      mention?.removeAttribute("data-dismissed");
      if (mention) place(mention);
    };
    let touched = false;
    document.addEventListener("pointerdown", ({ pointerType }) => { touched = pointerType !== "mouse"; });
    // Before it shows, or it could open under the finger and take the tap.
    for (const type of ["pointerover", "focusin"]) document.addEventListener(type, ({ target }) => show(mentionAt(target)));
    addEventListener("scroll", () => showing().forEach(place), { passive: true });
    document.addEventListener("click", (event) => {
      if (event.target.closest(".evidence-tip")) return;
      const mention = mentionAt(event.target);
      const wasOpen = mention?.hasAttribute("data-open");
      for (const open of document.querySelectorAll(".evidence-mention[data-open]")) open.removeAttribute("data-open");
      // Marked words lead nowhere. A citation does, but a finger cannot hover, so it takes a second tap.
      const stays = mention?.querySelector(".evidence-inline") || (touched && !wasOpen);
      if (!stays || !mention?.querySelector(".evidence-tip") || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      mention.toggleAttribute("data-open", !wasOpen);
      if (wasOpen) mention.toggleAttribute("data-dismissed", true);
      else show(mention);
    });
    document.addEventListener("keydown", ({ key }) => {
      touched = false;
      if (key === "Escape") for (const open of showing()) open.toggleAttribute("data-dismissed", true);
    });
  }

  function addFolds() {
    const folds = [...document.querySelectorAll(".evidence details, .evidence-mark")];
    const reveal = (hash) => {
      const target = document.getElementById(hash.slice(1));
      const closed = folds.filter((fold) => !fold.open && target && fold.contains(target));
      for (const fold of closed) fold.open = true;
      // A claim's former ids are empty elements inside it.
      const mark = (target?.matches("span:empty") ? target.parentElement : target)?.querySelector(":scope > .evidence-mark, :scope:is(.evidence-story, .evidence-ledger *) > details");
      if (mark) mark.open = true;
      if (closed.length) target.scrollIntoView();
    };
    // After Back or a reload the page is as it was left, so that the browser finds the reader's place.
    const left = history.state?.evidenceFolds;
    if (left?.length === folds.length) folds.forEach((fold, i) => { fold.open = left[i]; });
    else reveal(location.hash);
    addEventListener("hashchange", () => reveal(location.hash));
    document.addEventListener("click", (event) => {
      const again = location.hash && event.target.closest("a")?.href === location.href; // no `hashchange` comes
      if (again && !event.defaultPrevented) reveal(location.hash);
    });

    let forPrint = [];
    document.addEventListener("toggle", ({ target }) => {
      if (forPrint.length || !folds.includes(target)) return;
      history.replaceState({ ...history.state, evidenceFolds: folds.map((fold) => fold.open) }, "");
    }, true);
    addEventListener("beforeprint", () => {
      forPrint = [...forPrint, ...folds.filter((fold) => !fold.open)];
      for (const fold of forPrint) fold.open = true;
    });
    addEventListener("afterprint", () => {
      for (const fold of forPrint.splice(0)) fold.open = false;
    });
  }

  function start() {
    document.querySelectorAll(".evidence-table[data-sortable] table").forEach(addSorting);
    [...document.querySelectorAll(".evidence-table")].filter((holder) => holder.querySelector(".evidence-tools")).forEach(addFilters);
    addTips();
    addFolds();
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
