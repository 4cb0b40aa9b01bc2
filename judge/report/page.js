"use strict";
// Users' text enters the page only as text nodes.

const lines = document.getElementById("data").textContent.trim().split("\n");
const shared = JSON.parse(lines.pop());
const panel = document.getElementById("solution");
const dialog = document.querySelector("dialog");
const CASES_AT_FIRST = 300;

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(2)) if (child) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const chip = (word) => html("span", { class: `chip ${word}` }, word);
const figure = (text) => html("span", { class: "figure" }, text);
const muted = (text) => html("span", { class: "muted" }, text);
const titled = (tag, title, body) => [html(tag, {}, title), body];

function formatTime(seconds) {
  return seconds < 0.9995 ? `${Math.round(seconds * 1000)} ms` : `${+seconds.toFixed(2)} s`;
}

function formatSize(bytes) {
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), 3);
  return `${+(bytes / 1024 ** power).toFixed(1)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const cells = [...body.rows].map((row) => row.cells[header.cellIndex]);
  const numeric = "key" in cells[0].dataset;
  const descending = header.ariaSort ? header.ariaSort === "ascending" : numeric;
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const keyed = cells.map((cell) => ({ row: cell.parentNode, key: numeric ? cell.dataset.key : cell.textContent }));
  // What has no figure goes last either way.
  keyed.sort(
    (a, b) => !a.key - !b.key || (descending ? -1 : 1) * (numeric ? a.key - b.key : compare(a.key, b.key)),
  );
  body.replaceChildren();
  filled(body, {}, keyed.map(({ row }) => row));
  for (const other of header.parentNode.cells) other.ariaSort = null;
  header.ariaSort = descending ? "descending" : "ascending";
}

function filterRows(wanted) {
  for (const row of document.querySelectorAll(".sortable tbody tr")) {
    const names = [...row.querySelectorAll(".name, .words")];
    row.hidden = !names.some((cell) => cell.textContent.toLowerCase().includes(wanted.trim().toLowerCase()));
  }
}

function readSolution(number) {
  const solution = JSON.parse(lines[number]);
  solution.cases = shared.names[solution.names].map((name, at) => {
    const [verdict, message, excerpts, decided] = solution.notes[at] ?? ["AC", ""];
    const used = [solution.microseconds[at] / 1e6, solution.kibibytes[at] * 1024];
    return { name, verdict, message, excerpts, decided, used, limits: solution.ownLimits[at] ?? solution.limits };
  });
  return solution;
}

const MEASURES = [
  { title: "Time", format: formatTime, floor: 0.001, step: 10 },
  { title: "Memory", format: formatSize, floor: 2 ** 20, step: 4 },
];
const largest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);

function plot(cases, measure, reveal) {
  const { title, format, floor, step } = MEASURES[measure];
  const [left, right, top, bottom] = [58, 410, 8, 132];
  const limit = largest(cases.map((each) => each.limits[measure]));
  const ceiling = Math.max(limit, floor * step, largest(cases.map((each) => each.used[measure]))) * 1.15;
  const y = (value) => bottom - ((bottom - top) * Math.log(Math.max(value / floor, 1))) / Math.log(ceiling / floor);
  const slot = (right - left) / cases.length;
  const label = (value) => svg("text", { x: left - 6, y: y(value) + 4 }, format(value));
  const marks = [label(limit)];
  for (let value = floor; y(value) > y(limit) + 12; value *= step) {
    marks.push(svg("line", { class: "grid", x1: left, x2: right, y1: y(value), y2: y(value) }), label(value));
  }
  const steps = cases.map((each, at) => `V${y(each.limits[measure])}H${left + (at + 1) * slot}`);
  marks.push(svg("path", { class: "limit", d: `M${left} ${y(cases[0].limits[measure])}${steps.join("")}` }));
  cases.forEach((each, at) => {
    const [cx, cy] = [left + (at + 0.5) * slot, y(each.used[measure])];
    const words = `${each.name}: ${each.verdict}, ${format(each.used[measure])} of ${format(each.limits[measure])}`;
    const r = Math.min(Math.max(slot / 2.4, 1.5), 4);
    const dot = svg("circle", { class: each.verdict, cx, cy, r }, svg("title", {}, words));
    dot.addEventListener("click", () => reveal(at));
    if (slot > 2) marks.push(svg("line", { class: `stem ${each.verdict}`, x1: cx, x2: cx, y1: cy, y2: bottom }));
    marks.push(dot);
  });
  const heading = `${title} of each case, against the limit`;
  const drawing = svg("svg", { viewBox: "0 0 414 140", role: "img", "aria-label": heading }, marks);
  return html("div", {}, titled("h3", heading, drawing));
}

const SIGNS = { " ": "·", "\t": "→", "\r": "␍", "\n": "↵" };

function withSigns(text, breakLines) {
  return text.split(/([ \t\r\n])/).flatMap((piece, at) => {
    if (at % 2 === 0) return piece;
    const sign = { "data-sign": SIGNS[piece] };
    if (piece === " " || piece === "\t") return html("span", { ...sign, class: "over" }, piece);
    return [html("span", sign), breakLines && piece === "\n" && piece];
  });
}

function diffSide(kind, text, other, differs) {
  if (text === null) return html("td", { class: kind }, muted("(end)"));
  const [own, theirs] = [[...text], [...(other ?? "")]];
  const common = Math.min(own.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < common && own[start] === theirs[start]) start++;
  while (start + end < common && own.at(-1 - end) === theirs.at(-1 - end)) end++;
  const part = (from, to) => withSigns(own.slice(from, to).join(""));
  const changed = part(start, own.length - end);
  const middle = differs ? html("mark", {}, changed) : changed;
  return html("td", { class: kind }, part(0, start), middle, part(own.length - end));
}

function diffTable(rows) {
  const header = html("tr", {}, ["line", "expected", "got"].map((word) => html("th", {}, word)));
  const body = rows.map(([line, differs, expected, got]) =>
    html(
      "tr",
      { class: differs ? "differs" : "" },
      html("th", {}, `${differs ? "≠ " : ""}${line}`),
      diffSide("expected", expected, got, differs),
      diffSide("got", got, expected, differs),
    ),
  );
  return html("table", { class: "diff" }, html("thead", {}, header), html("tbody", {}, body));
}

function explanation({ verdict, message, excerpts }) {
  const parts = [html("p", {}, shared.meanings[verdict], message && `: ${message}`)];
  if (excerpts) {
    const input = shared.inputs[excerpts.input];
    const shown = html("pre", { class: "input" }, input ? withSigns(input, true) : muted("(empty)"));
    parts.push(
      titled("h4", excerpts.size ? `Start of the input (${excerpts.size} in all)` : "Input", shown),
      excerpts.diff.length > 0 && diffTable(excerpts.diff),
      excerpts.stderr.trim() && titled("h4", "stderr", html("pre", { class: "stderr" }, excerpts.stderr)),
    );
  } else if (verdict !== "JE") {
    parts.push(html("p", { class: "muted" }, "No excerpts were kept; judge run --case shows this case in full."));
  }
  return html("div", { class: "explanation" }, parts);
}

function caseRow(each) {
  const cells = [
    html("span", { title: each.name }, each.name),
    chip(each.verdict),
    MEASURES.map(({ format }, measure) => figure(format(each.used[measure]))),
    muted(each.message),
  ];
  if (each.verdict === "AC") return html("div", { class: "row" }, cells);
  const row = html("details", {}, html("summary", { class: "row" }, cells));
  if (each.decided) return filled(row, { open: "" }, [explanation(each)]);
  row.addEventListener("toggle", () => row.append(explanation(each)), { once: true });
  return row;
}

function caseSections(cases) {
  const failedFirst = cases.map((_, at) => at);
  const rank = (at) => (cases[at].decided ? 0 : cases[at].verdict === "AC" ? 2 : 1);
  failedFirst.sort((a, b) => rank(a) - rank(b));
  const list = html("div", { class: "cases" });
  const more = html("button", { class: "more" }, `Show all ${cases.length} cases`);
  const showUpTo = (count) => {
    filled(list, {}, failedFirst.slice(list.children.length, count).map((at) => caseRow(cases[at])));
    more.hidden = list.children.length === cases.length;
  };
  const reveal = (at) => {
    const place = failedFirst.indexOf(at);
    showUpTo(place + 1);
    list.children[place].open = true;
    list.children[place].scrollIntoView({ block: "center" });
  };
  more.addEventListener("click", () => showUpTo(cases.length));
  showUpTo(CASES_AT_FIRST);
  const plots = html("div", { class: "plots" }, MEASURES.map((_, measure) => plot(cases, measure, reveal)));
  return [plots, html("h3", {}, rank(failedFirst[0]) < 2 ? "Cases, failures first" : "Cases"), list, more];
}

function showSolution(number) {
  const { path, about, outcome, score, message, skipped, changes, attempts, groups, cases } = readSolution(number);
  const passed = cases.filter((each) => each.verdict === "AC").length;
  const facts = [
    score === "?" ? "no score" : `score ${score}`,
    cases.length && `${passed}/${cases.length} passed`,
    cases.length && skipped && `${skipped} not run`,
  ];
  const listed = (name, word, points, note) =>
    html("div", { class: "row listed" }, name, chip(word), figure(points), muted(note));
  const attemptRows = attempts.map((each, place) => {
    const link = html("a", { href: `#s${each.number}` }, each.path);
    const row = listed(link, each.outcome, each.score, place ? "" : "counts");
    row.ariaCurrent = each.number === number ? "true" : null;
    return row;
  });
  const groupRows = groups.map(([name, word, points, needs]) =>
    listed(html("span", {}, name), word, points, needs && `needs ${needs}`),
  );
  panel.replaceChildren();
  filled(panel, {}, [
    html("h2", {}, path),
    html("p", { class: "muted" }, about.join(" · ")),
    html(
      "p",
      { class: "verdict" },
      chip(outcome),
      html("strong", {}, shared.meanings[outcome]),
      facts.map((fact) => fact && ` · ${fact}`),
    ),
    changes.map(([kind, text]) => html("p", { class: `change ${kind}` }, `${kind}: ${text}`)),
    attempts.length > 1 && titled("h3", "Handed in for this problem", attemptRows),
    groups.length > 0 && titled("h3", "Groups", groupRows),
    message && titled("h3", outcome === "CE" ? "The compiler says" : "What went wrong", html("pre", {}, message)),
    cases.length > 0 && caseSections(cases),
  ]);
}

function followAddress() {
  const number = Number(location.hash.match(/^#s(\d+)$/)?.[1]);
  if (!lines[number]) return dialog.close();
  showSolution(number);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

function listenToBatch() {
  document.getElementById("filter").addEventListener("input", (event) => filterRows(event.target.value));
  document.addEventListener("click", ({ target }) => {
    if (target.matches(".sortable thead button")) sortBy(target.parentNode);
    else if (target.dataset.solution) location.hash = `s${target.dataset.solution}`;
    else if (target === dialog) dialog.close();
  });
  // Thousands of dots get their words only when they are pointed at.
  document.getElementById("overview").addEventListener("pointerover", ({ target }) => {
    if (!target.dataset.solution || target.firstChild) return;
    const { path, outcome, cases } = readSolution(target.dataset.solution);
    const most = MEASURES.map(({ format }, measure) => format(largest(cases.map((each) => each.used[measure]))));
    target.append(svg("title", {}, `${path}: ${outcome}, ${most.join(", ")}`));
  });
  dialog.addEventListener("close", () => dialog.open || history.replaceState(null, "", location.href.split("#")[0]));
  addEventListener("hashchange", followAddress);
  followAddress();
}

if (dialog) listenToBatch();
else if (panel) showSolution(0);
