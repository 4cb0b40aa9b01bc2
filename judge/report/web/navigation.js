// The address holds all that the reader has chosen: the solution, the case, the sort and the filter. Each is
// named, so that it survives a reload and a regrade. Only opening the panel adds a step to the history.

const dialog = document.querySelector("dialog");
const filter = document.getElementById("filter");
const numbers = new Map(shared.solutions.map((names, number) => [JSON.stringify(names), number]));
const address = () => new URLSearchParams(location.hash.slice(1));
const NO_SOLUTION = { solution: "", problem: "", case: "" };
const EVERYONE = { filter: "", fails: "", of: "", cause: "" };
const firstOrder = new Map([...document.querySelectorAll(".sortable")].map((table) => [table, [...table.tBodies[0].rows]]));

function addressWith(changes) {
  const chosen = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value) chosen.set(name, value);
    else chosen.delete(name);
  }
  return location.href.split("#")[0] + (chosen.size ? `#${chosen}` : "");
}

function remember(changes) {
  history.replaceState(history.state, "", addressWith(changes));
}

function openSolution(place) {
  if (dialog && !dialog.open) history.pushState("opened", "", addressWith({ ...NO_SOLUTION, ...place }));
  else remember({ ...NO_SOLUTION, ...place });
  followAddress();
}

function leavePanel() {
  if (dialog.open || !address().has("solution")) return;
  if (history.state === "opened") history.back();
  else remember(NO_SOLUTION);
}

function followAddress() {
  const chosen = address();
  const path = chosen.get("solution");
  if (!dialog) return showSolution(0, chosen.get("case"));
  for (const table of firstOrder.keys()) sortRows(table, chosen.get(table.id) ?? "");
  filterRows(chosen);
  if (path === null) return dialog.close();
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  const number = numbers.get(JSON.stringify([path, chosen.get("problem")]));
  if (number !== undefined) return showSolution(number, chosen.get("case"));
  panel.replaceChildren(html("h2", {}, path), html("p", { class: "muted" }, "This solution is not in this report."));
}

// A system's own locale may be one that puts accented letters after Z.
const collator = new Intl.Collator("en", { numeric: true });

// The order is as in the address: "ascending Total", or empty.
function sortRows(table, order) {
  if (order === (table.dataset.order ?? "")) return;
  table.dataset.order = order;
  const direction = order.split(" ")[0];
  let rows = firstOrder.get(table);
  for (const header of table.tHead.rows[0].cells) {
    header.ariaSort = order === `${direction} ${header.dataset.column}` ? direction : null;
    if (!header.ariaSort) continue;
    const keyed = rows.map((row) => {
      const cell = row.cells[header.cellIndex];
      return { row, key: cell.dataset.key ?? cell.textContent };
    });
    const compare = "numeric" in header.dataset ? (a, b) => a - b : collator.compare;
    // What has no mark has no key, and goes last either way.
    keyed.sort((a, b) => !a.key - !b.key || (direction === "descending" ? -1 : 1) * compare(a.key, b.key));
    rows = keyed.map(({ row }) => row);
  }
  table.tBodies[0].replaceChildren();
  filled(table.tBodies[0], {}, rows);
}

function turnSort(header) {
  const descending = header.ariaSort ? header.ariaSort === "ascending" : "numeric" in header.dataset;
  remember({ [header.closest("table").id]: `${descending ? "descending" : "ascending"} ${header.dataset.column}` });
  followAddress();
}

// Accents and punctuation are taken off. The collator knows the letters that do not come apart, such as ł and ø.
const plainLetters = (text) => text.normalize("NFKD").replace(/[\p{M}\p{P}\s]/gu, "").toUpperCase();
const letters = new Intl.Collator("en", { sensitivity: "base" });

function contains(text, wanted) {
  for (let start = 0; start + wanted.length <= text.length; start++) {
    if (letters.compare(text.slice(start, start + wanted.length), wanted) === 0) return true;
  }
  return false;
}

function failsAsChosen(number, chosen) {
  if (chosen.has("cause")) return readSolution(number).cause === chosen.get("cause");
  const isFailure = ({ name, verdict }) => name === chosen.get("fails") && !["AC", "JE"].includes(verdict);
  return shared.solutions[number][1] === chosen.get("of") && readSolution(number).cases.some(isFailure);
}

function filterRows(chosen) {
  filter.value = chosen.get("filter") ?? "";
  const wanted = plainLetters(filter.value);
  let failure = chosen.has("fails") && `, failing ${chosen.get("of")} on ${chosen.get("fails")}`;
  if (chosen.has("cause")) failure = `, with the cause “${chosen.get("cause")}”`;
  const rows = [...firstOrder.values()].flat();
  for (const row of rows) {
    const any = (selector, test) => [...row.querySelectorAll(selector)].some(test);
    const isNamed = any(".name, .problem", (cell) => contains(plainLetters(cell.textContent), wanted));
    row.hidden = !isNamed || (failure && !any("[data-counts]", (cell) => failsAsChosen(cell.dataset.counts, chosen)));
  }
  const count = rows.filter((row) => !row.hidden).length;
  const words = [`${count || "None"} of ${rows.length} found${failure || ""}. `, html("a", { href: "#" }, "Show all")];
  document.getElementById("shown").replaceChildren(...(wanted || failure ? words : []));
}

function followLink(link) {
  const place = Object.fromEntries(new URLSearchParams(link.hash.slice(1)));
  if (link.matches(".skip")) return document.querySelector(link.hash).focus();
  if (place.solution) {
    openSolution(place);
    // The link itself may have gone with the panel's earlier content.
    return (panel.querySelector("details.chosen > summary") ?? panel.querySelector("header"))?.focus({ preventScroll: true });
  }
  remember({ ...EVERYONE, ...place });
  followAddress();
  filter.scrollIntoView();
  document.getElementById("shown").focus({ preventScroll: true });
}

function heaviestCase(dot) {
  const { path, problem, cases } = readSolution(dot.dataset.solution);
  const measure = Number(dot.parentNode.dataset.measure);
  const { name, used } = heaviestOf(cases, measure);
  const words = `${path}: ${dot.classList[0]}, ${MEASURES[measure].format(used[measure])} on ${name}`;
  return { place: { solution: path, problem, case: name }, words };
}

// A browser brings the focus into view without regard to the sticky cells, unless it is told their sizes.
function keepClearOfStickyCells(box) {
  const size = (selector) => box.querySelector(selector)?.getBoundingClientRect() ?? new DOMRect();
  const sides = [size("thead").height, 0, size("tfoot").height, size("thead .name").width];
  box.style.scrollPadding = sides.map((side) => `${side + 6}px`).join(" ");
}

function listenToBatch() {
  filter.addEventListener("input", () => {
    remember({ filter: filter.value });
    filterRows(address());
  });
  // Thousands of dots get their words only when they are pointed at.
  document.getElementById("overview").addEventListener("pointerover", ({ target }) => {
    if (target.dataset.solution && !target.firstChild) target.append(svg("title", {}, heaviestCase(target).words));
  });
  for (const table of document.querySelectorAll(".sortable")) {
    new ResizeObserver(() => keepClearOfStickyCells(table.parentNode)).observe(table);
    table.addEventListener("focusin", ({ target }) => {
      if (target.matches("tbody td :focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
  }
  dialog.addEventListener("close", leavePanel);
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a[href^='#']");
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    followLink(link);
  } else if (target.matches(".sortable thead button")) turnSort(target.parentNode);
  else if (target.dataset.solution) openSolution(heaviestCase(target).place);
  else if (target === dialog) dialog.close();
});

if (dialog) listenToBatch();
if (panel) {
  panel.addEventListener("casechosen", ({ detail }) => remember({ case: detail }));
  addEventListener("popstate", followAddress);
  followAddress();
}
