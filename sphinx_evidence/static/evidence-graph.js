/* Selection, keyboard use, zoom, pan and filters for graphs. Without this, nodes are plain links. */
(() => {
  "use strict";

  const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const MANY_EDGES = 8;
  const PHONE = 520;
  const ZOOM_STEP = 1.25;

  const figures = [];
  /* The selected node of each figure. It outlives a change of drawing, Back and a reload. */
  const selections = [...history.state?.evidenceNodes ?? []];

  function remember(figure, name) {
    selections[figures.indexOf(figure)] = name;
    history.replaceState({ ...history.state, evidenceNodes: selections }, "");
  }

  const centre = (element) => {
    const box = element.getBoundingClientRect();
    return [box.left + box.width / 2, box.top + box.height / 2];
  };

  /* The nearest node in a direction; straying sideways counts double. */
  function neighbour(from, nodes, [dx, dy]) {
    const [x, y] = centre(from);
    let best = null;
    let least = Infinity;
    for (const node of nodes) {
      const [nx, ny] = centre(node);
      const ahead = (nx - x) * dx + (ny - y) * dy;
      const cost = ahead + 2 * Math.abs((nx - x) * dy + (ny - y) * dx);
      if (ahead > 4 && cost < least) [best, least] = [node, cost];
    }
    return best;
  }

  function addSelection(figure, svg, nodes, edges, isRedrawn) {
    const detail = figure.querySelector(".evidence-detail");
    const content = (selector) => figure.querySelector(`template[${selector}]`).content.cloneNode(true);
    let selected = null;

    function select(node) {
      selected = node;
      remember(figure, node?.dataset.node);
      const lit = new Set(node ? [node.dataset.node] : []);
      for (const name of lit) {
        for (const edge of edges) if (edge.dataset.start === name) lit.add(edge.dataset.end);
      }
      svg.toggleAttribute("data-selected", Boolean(node));
      for (const edge of edges) edge.toggleAttribute("data-lit", lit.has(edge.dataset.start));
      for (const other of nodes) {
        other.toggleAttribute("data-lit", lit.has(other.dataset.node));
        other.setAttribute("aria-pressed", String(other === node));
      }
      detail.replaceChildren(...(node ? [content("data-close"), content(`data-node="${node.dataset.node}"`)] : []));
    }

    function choose(node) {
      select(node);
      uncover(node);
    }

    /* The panel sticks to the bottom of the window, where it could hide the node that it describes. */
    function uncover(node) {
      if (!selected) return;
      const hidden = node.getBoundingClientRect().bottom + 12 - detail.getBoundingClientRect().top;
      if (hidden > 0) window.scrollBy(0, hidden);
    }

    function clear() {
      if (detail.contains(document.activeElement)) selected.focus();
      select(null);
    }

    for (const node of nodes) {
      node.setAttribute("role", "button");
      node.setAttribute("tabindex", "0");
      node.setAttribute("aria-pressed", "false");
      node.addEventListener("click", (event) => {
        if (event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        choose(node === selected ? null : node);
      });
      node.addEventListener("keydown", (event) => {
        if (event.ctrlKey || event.metaKey || event.altKey) return;
        if (event.key === "Enter" || event.key === " ") {
          choose(node === selected ? null : node);
        } else if (event.key === "Tab" && !event.shiftKey && node === selected) {
          (detail.querySelector("a") ?? detail.querySelector("button")).focus();
        } else if (event.key in DIRECTIONS) {
          const next = neighbour(node, nodes, DIRECTIONS[event.key]);
          next?.focus();
          if (next && selected) choose(next);
        } else {
          return;
        }
        event.preventDefault();
        event.stopPropagation(); // some themes turn the page on an arrow key
      });
    }
    figure.clearSelection = () => selected && clear();
    figure.onkeydown = (event) => {
      if (event.key === "Tab" && event.shiftKey && event.target.matches(".evidence-close")) {
        event.preventDefault();
        selected.focus();
      }
    };
    detail.addEventListener("click", (event) => event.target.closest(".evidence-close") && clear());
    figure.querySelector(".evidence-hint").hidden = false;
    const chosen = nodes.find((node) => node.dataset.node === selections[figures.indexOf(figure)]);
    // After Back or a reload, the browser is about to find the reader's place itself.
    if (chosen) (isRedrawn ? choose : select)(chosen);
  }

  function addFilters(figure, nodes, edges) {
    const buttons = [...figure.querySelectorAll("[data-filter]")];
    const off = new Set();
    for (const button of buttons) {
      button.addEventListener("click", () => {
        const { tone } = button.dataset;
        if (!off.delete(tone)) off.add(tone);
        button.setAttribute("aria-pressed", String(!off.has(tone)));
        for (const edge of edges) edge.toggleAttribute("data-filtered", off.has(edge.dataset.kind));
        const ends = new Set(edges.flatMap(({ dataset: e }) => (off.has(e.kind) ? [] : [e.start, e.end])));
        for (const node of nodes) node.toggleAttribute("data-filtered", off.size > 0 && !ends.has(node.dataset.node));
      });
    }
    const needed = buttons.length > 1 && edges.length / 2 >= MANY_EDGES; // a line and a word for each
    figure.querySelector(".evidence-filters").hidden = !needed;
    return needed;
  }

  function addZoom(figure, frame, svg) {
    const natural = svg.viewBox.baseVal;
    const fitting = () => Math.min(natural.width, frame.clientWidth, (0.8 * innerHeight * natural.width) / natural.height);

    function resize(width, [x, y] = centre(frame)) {
      const before = svg.getBoundingClientRect();
      svg.style.setProperty("--evidence-width", `${Math.min(3 * natural.width, Math.max(fitting(), width))}px`);
      svg.toggleAttribute("data-zoomed", true);
      const after = svg.getBoundingClientRect();
      const grown = after.width / before.width;
      frame.scrollBy(after.left + (x - before.left) * grown - x, after.top + (y - before.top) * grown - y);
    }

    const factors = { in: ZOOM_STEP, out: 1 / ZOOM_STEP, fit: 0 };
    for (const button of figure.querySelectorAll("[data-zoom]")) {
      button.addEventListener("click", () => resize(svg.getBoundingClientRect().width * factors[button.dataset.zoom]));
    }
    frame.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return; // a plain wheel scrolls the page
      event.preventDefault();
      const factor = Math.exp(Math.max(-0.25, Math.min(0.25, -event.deltaY / 100)));
      resize(svg.getBoundingClientRect().width * factor, [event.clientX, event.clientY]);
    }, { passive: false });
  }

  /* Dragging with a mouse. Touch and keys scroll the frame by themselves. */
  function addPan(frame) {
    let travelled = 0;
    frame.addEventListener("pointerdown", () => { travelled = 0; });
    frame.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "mouse" || event.buttons !== 1 || !frame.hasAttribute("data-pannable")) return;
      travelled += Math.abs(event.movementX) + Math.abs(event.movementY);
      frame.scrollBy(-event.movementX, -event.movementY);
    });
    frame.addEventListener("dragstart", (event) => event.preventDefault());
    frame.addEventListener("click", (event) => {
      if (travelled < 6) return;
      event.preventDefault();
      event.stopPropagation();
    }, true);
  }

  function enhance(figure, isRedrawn) {
    const frame = figure.querySelector(".evidence-frame");
    const svg = frame.querySelector("svg");
    const nodes = [...svg.querySelectorAll(".evidence-node")];
    const edges = [...svg.querySelectorAll("[data-start]")];
    addSelection(figure, svg, nodes, edges, isRedrawn);
    const filtered = addFilters(figure, nodes, edges);
    addZoom(figure, frame, svg);
    addPan(frame);

    const observer = new ResizeObserver(() => requestAnimationFrame(() => {
      if (!frame.isConnected) return;
      const overflows = frame.scrollWidth > frame.clientWidth + 1 || frame.scrollHeight > frame.clientHeight + 1;
      const zoomable = overflows || filtered || svg.hasAttribute("data-zoomed");
      frame.toggleAttribute("data-pannable", overflows);
      frame.tabIndex = overflows ? 0 : -1;
      figure.querySelector(".evidence-tools").hidden = !zoomable;
    }));
    observer.observe(frame);
    observer.observe(svg);

    // A graph larger than its frame opens on what it is about.
    const focus = svg.querySelector('[font-weight="bold"]')?.parentElement;
    if (focus) frame.scrollBy(centre(focus)[0] - centre(frame)[0], centre(focus)[1] - centre(frame)[1]);
  }

  /* Keep whichever drawing suits the width. Each change starts again from the figure as it was sent. */
  function adapt(figure) {
    const sent = figure.cloneNode(true);
    const column = sent.querySelector("template[data-narrow]");
    const least = parseFloat(sent.querySelector("svg").style.getPropertyValue("--evidence-least-width"));
    let narrow = false;
    enhance(figure);
    if (!column) return;

    function choose(isRedrawn) {
      const wanted = figure.clientWidth > 0 && figure.clientWidth < Math.min(least, PHONE);
      if (wanted === narrow) return;
      narrow = wanted;
      figure.replaceChildren(...sent.cloneNode(true).childNodes);
      figure.toggleAttribute("data-narrow", narrow);
      if (narrow) figure.querySelector(".evidence-frame").replaceChildren(column.content.cloneNode(true));
      enhance(figure, isRedrawn);
    }
    choose(false);
    new ResizeObserver(() => requestAnimationFrame(() => choose(true))).observe(figure);
  }

  function start() {
    figures.push(...document.querySelectorAll(".evidence-figure"));
    figures.forEach(adapt);
    document.addEventListener("keydown", ({ key }) => key === "Escape" && figures.forEach((figure) => figure.clearSelection()));
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
