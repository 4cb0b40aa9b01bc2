// The address holds all that the reader has chosen: the solution, the case, the sort and the filter. Each is
// named, so that it survives a reload and a regrade. Only opening the panel adds a step to the history.

const dialog = document.querySelector("dialog");
const filter = document.getElementById("filter");
const numbers = new Map(shared.solutions.map((names, number) => [JSON.stringify(names), number]));
const address = () => new URLSearchParams(location.hash.slice(1));
const NO_SOLUTION = { solution: "", problem: "", case: "" };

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
  if (path === null) return dialog.close();
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  const number = numbers.get(JSON.stringify([path, chosen.get("problem")]));
  if (number !== undefined) return showSolution(number, chosen.get("case"));
  panel.replaceChildren(html("h2", {}, path), html("p", { class: "muted" }, "This solution is not in this report."));
}

const collator = new Intl.Collator(undefined, { numeric: true });

function sortBy(header, descending) {
  const body = header.closest("table").tBodies[0];
  const keyed = [...body.rows].map((row) => {
    const cell = row.cells[header.cellIndex];
    return { row, key: cell.dataset.key ?? cell.textContent };
  });
  const compare = "numeric" in header.dataset ? (a, b) => a - b : collator.compare;
  // What is missing or was not judged has no key, and goes last either way.
  keyed.sort((a, b) => !a.key - !b.key || (descending ? -1 : 1) * compare(a.key, b.key));
  body.replaceChildren();
  filled(body, {}, keyed.map(({ row }) => row));
  for (const other of header.parentNode.cells) other.ariaSort = null;
  header.ariaSort = descending ? "descending" : "ascending";
}

function turnSort(header) {
  const descending = header.ariaSort ? header.ariaSort === "ascending" : "numeric" in header.dataset;
  sortBy(header, descending);
  remember({ [header.closest("table").id]: `${header.ariaSort} ${header.dataset.column}` });
}

// Accents are taken off first. The collator knows the letters that do not come apart, such as ł and ø.
const plainLetters = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toUpperCase();
const letters = new Intl.Collator("en", { sensitivity: "base" });

function contains(text, wanted) {
  for (let start = 0; start + wanted.length <= text.length; start++) {
    if (letters.compare(text.slice(start, start + wanted.length), wanted) === 0) return true;
  }
  return false;
}

function filterRows() {
  const wanted = plainLetters(filter.value).trim();
  for (const row of document.querySelectorAll(".sortable tbody tr")) {
    const names = [...row.querySelectorAll(".name, .problem")];
    row.hidden = !names.some((cell) => contains(plainLetters(cell.textContent), wanted));
  }
}

function restoreTables() {
  for (const header of document.querySelectorAll(".sortable thead th")) {
    const chosen = address().get(header.closest("table").id);
    if (chosen === `ascending ${header.dataset.column}`) sortBy(header, false);
    if (chosen === `descending ${header.dataset.column}`) sortBy(header, true);
  }
  filter.value = address().get("filter") ?? "";
  if (filter.value) filterRows();
}

function heaviestCase(dot) {
  const { path, problem, cases } = readSolution(dot.dataset.solution);
  const measure = Number(dot.parentNode.dataset.measure);
  const share = (each) => each.used[measure] / each.limits[measure];
  const { name, used } = cases.reduce((a, b) => (share(b) > share(a) ? b : a));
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
    filterRows();
    remember({ filter: filter.value });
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
  restoreTables();
}

document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a[href^='#']");
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    openSolution(Object.fromEntries(new URLSearchParams(link.hash.slice(1))));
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
