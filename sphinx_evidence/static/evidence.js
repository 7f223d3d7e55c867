/* Sorting and filtering tables, placing tips, and opening folds. Pages work without this. */
(() => {
  "use strict";

  const MARGIN = 12;
  const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

  const isSet = (field) => (field.type === "checkbox" ? field.checked : field.value);
  const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const spaced = (text) => ` ${wordsOf(text).join(" ")}`;
  // Scripts written without spaces have no word starts to go by.
  const needle = (word) => (/^[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\d]/u.test(word) ? ` ${word}` : word);

  /* Returns a function that sorts by a column, counted from 1: downwards if negative, and not at all for 0. */
  function addSorting(table, choose) {
    const headers = [...table.tHead.rows[0].cells];
    const rows = [...table.tBodies[0].rows];
    let sorted = 0;
    if (rows.length > 1) headers.forEach((header, at) => {
      const button = Object.assign(document.createElement("button"), { type: "button" });
      button.append(...header.childNodes);
      header.append(button);
      button.addEventListener("click", () => choose(sorted === at + 1 ? -sorted : at + 1));
    });
    return (order) => {
      if (order === sorted) return;
      sorted = order;
      const column = Math.abs(order) - 1;
      for (const header of headers) header.removeAttribute("aria-sort");
      headers[column]?.setAttribute("aria-sort", order > 0 ? "ascending" : "descending");
      const keyed = rows.map((row) => [row.cells[column]?.dataset.sort ?? row.cells[column]?.textContent.trim() ?? "", row]);
      keyed.sort(([a], [b]) => Math.sign(order) * collator.compare(a, b));
      for (const [, row] of keyed) table.tBodies[0].append(row);
    };
  }

  /* Returns a function that hides the rows which the fields leave out, and says so. */
  function addFiltering(holder, [search, ...fields]) {
    const status = holder.querySelector("[role=status]");
    const rows = [...holder.querySelector("tbody").rows].map((row) => (
      [spaced([...row.querySelectorAll("p, blockquote, pre")].map((part) => part.textContent).join(" ")), row]));
    const wordFor = (field) => (field.selectedOptions?.[0] ?? field.parentElement).textContent;
    // Word by word, "not verified" would find a verified claim that has "nothing" in it.
    const phrase = `${spaced(holder.dataset.notVerified ?? "")} `;

    return () => {
      const typed = `${spaced(search.value)} `;
      const wantsRest = phrase.trim() && typed.includes(phrase);
      const needles = wordsOf(wantsRest ? typed.replace(phrase, " ") : typed).map(needle);
      const chosen = fields.filter(isSet);
      const has = (row, { name, value }) => row.dataset[name].split(" ").includes(value);
      let shown = 0;
      for (const [text, row] of rows) {
        const passes = needles.every((word) => text.includes(word))
          && (!wantsRest || has(row, { name: "rating", value: "not-verified" }))
          && chosen.every(({ name }) => chosen.some((field) => field.name === name && has(row, field)));
        row.toggleAttribute("data-filtered", !passes);
        shown += passes;
      }
      const filters = [...chosen.map(wordFor), ...(search.value ? [`“${search.value}”`] : [])].join(", ");
      const parts = { shown, total: rows.length, filters };
      status.textContent = filters && status.dataset.words.replace(/{(\w+)}/g, (_, name) => parts[name]);
    };
  }

  /* The address holds the filters and order of one table: the one that `table` names, or else the first. */
  function addTable(holder, number) {
    holder.id ||= `evidence-table-${number + 1}`;
    const tools = holder.querySelector(".evidence-tools");
    const fields = [...tools?.querySelectorAll("input, select") ?? []];
    const filter = tools ? addFiltering(holder, fields) : () => {};
    let order = 0;
    const sort = addSorting(holder.querySelector("table"), (chosen) => {
      order = chosen;
      write();
    });

    function write() {
      filter();
      sort(order);
      const address = new URL(location);
      for (const key of ["find", "rating", "flag", "sort"]) address.searchParams.delete(key);
      address.searchParams.set("table", holder.id);
      for (const field of fields.filter(isSet)) address.searchParams.append(field.name, field.value);
      if (order) address.searchParams.set("sort", order);
      address.hash = holder.id;
      history.replaceState(history.state, "", address);
    }

    function read() {
      const query = new URLSearchParams(location.search);
      if (query.has("table") ? query.get("table") !== holder.id : number > 0) return;
      for (const field of fields) {
        if (field.type === "checkbox") field.checked = query.getAll(field.name).join().split(",").includes(field.value);
        else field.value = query.get(field.name) ?? "";
        if (field.selectedIndex < 0) field.value = "";
      }
      order = parseInt(query.get("sort"), 10) || 0;
      filter();
      sort(order);
    }

    tools?.addEventListener("input", write);
    tools?.removeAttribute("hidden");
    addEventListener("popstate", read);
    read();
  }

  /* Under the words, or over them where there is more room; always inside the window. */
  function place(mention) {
    const tip = mention.querySelector(".evidence-tip");
    if (!tip) return;
    const { clientWidth: width } = document.documentElement;
    const words = mention.firstElementChild.getBoundingClientRect();
    tip.style.setProperty("display", "block", "important");
    Object.assign(tip.style, { position: "fixed", inset: "0 auto auto 0", maxHeight: "" });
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
    document.querySelectorAll(".evidence-table[data-sortable]").forEach(addTable);
    addTips();
    addFolds();
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
