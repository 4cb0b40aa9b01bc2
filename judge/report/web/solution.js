"use strict";
// This shows one solution in the panel. The top comes as markup, which panel.html has escaped. The cases are
// many, so they come as data, and their text enters the page only as text nodes.

const lines = document.getElementById("data").textContent.trim().split("\n");
const shared = JSON.parse(lines.pop());
const panel = document.getElementById("solution");
const CASES_AT_FIRST = 300;
const CASES_NAMED_IN_A_PLOT = 20;
const NEAR_THE_LIMIT = 0.7;

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(2)) if (child) node.append(child);
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const chip = (word) => html("span", { class: `chip ${word}` }, word);
const figure = (text, near) => html("span", { class: near ? "figure near" : "figure" }, text);
const muted = (text) => html("span", { class: "muted" }, text);
const titled = (tag, title, body) => [html(tag, {}, title), body];

function formatTime(seconds) {
  return seconds < 0.9995 ? `${Math.round(seconds * 1000)} ms` : `${+seconds.toFixed(2)} s`;
}

function formatSize(bytes) {
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), 3);
  return `${+(bytes / 1024 ** power).toFixed(1)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

function readSolution(number) {
  const solution = JSON.parse(lines[number]);
  [solution.path, solution.problem] = shared.solutions[number];
  solution.cases = shared.names[solution.names].map((name, at) => {
    const [verdict, message, excerpts, decided, labels] = solution.notes[at] ?? ["AC", ""];
    const used = [solution.microseconds[at] / 1e6, solution.kibibytes[at] * 1024];
    return { name, verdict, message, excerpts, decided, labels, used, limits: solution.ownLimits[at] ?? solution.limits };
  });
  return solution;
}

const MEASURES = [
  { title: "Time", format: formatTime, floor: 0.001, step: 10 },
  { title: "Memory", format: formatSize, floor: 2 ** 20, step: 4 },
];
const shareOf = (each, measure) => each.used[measure] / each.limits[measure];
const isNear = (each, measure) => each.verdict === "AC" && shareOf(each, measure) > NEAR_THE_LIMIT;
const heaviestOf = (cases, measure) => cases.reduce((a, b) => (shareOf(b, measure) > shareOf(a, measure) ? b : a));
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
  const hasNames = cases.length <= CASES_NAMED_IN_A_PLOT;
  const words = (each) => `${each.name}: ${each.verdict}, ${format(each.used[measure])} of ${format(each.limits[measure])}`;
  const heaviest = heaviestOf(cases, measure);
  const caption = html("p", { class: "muted" }, `Nearest the limit is ${words(heaviest)}`);
  const dots = cases.map((each, at) => {
    const [cx, cy] = [left + (at + 0.5) * slot, y(each.used[measure])];
    const r = Math.min(Math.max(slot / 2.4, 1.5), 4);
    // Tab stops at one dot, and the arrow keys go on from there.
    const access = { role: "button", "aria-label": words(each), tabindex: each === heaviest ? 0 : -1 };
    const dot = svg("circle", { class: each.verdict, cx, cy, r, "data-case": at, ...access });
    dot.classList.toggle("near", isNear(each, measure));
    dot.addEventListener("click", () => reveal(at));
    for (const event of ["focus", "pointerover"]) dot.addEventListener(event, () => (caption.textContent = words(each)));
    dot.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") reveal(at);
      else dots[at + { ArrowLeft: -1, ArrowRight: 1 }[key]]?.focus();
    });
    if (slot > 2) marks.push(svg("line", { class: `stem ${each.verdict}`, x1: cx, x2: cx, y1: cy, y2: bottom }));
    const name = each.name.length > 12 ? `…${each.name.slice(-11)}` : each.name;
    if (hasNames) marks.push(svg("text", { transform: `translate(${cx + 3} ${bottom + 13}) rotate(-40)` }, name));
    return dot;
  });
  const heading = `${title} of each case, against the limit`;
  const frame = { viewBox: `0 0 414 ${hasNames ? 190 : 140}`, role: "group", "aria-label": heading };
  return html("div", {}, titled("h3", heading, svg("svg", frame, marks, dots)), caption);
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

function diffSide(kind, parts) {
  if (!parts) return html("td", { class: kind }, muted("(end)"));
  const [before, changed, after] = parts.map((part) => withSigns(part));
  return html("td", { class: kind }, before, parts[1] && html("mark", {}, changed), after);
}

function dialogueTable(turns) {
  const row = ([speaker, text]) =>
    html("tr", { class: speaker }, html("th", {}, speaker === "omitted" ? "…" : speaker), html("td", {}, text));
  return html("table", { class: "diff dialogue" }, turns.map(row));
}

function diffTable(rows) {
  // A checker program may take other answers too, so it marks only a line that it names.
  const wanted = rows.some(([, differs]) => differs) ? "expected" : "one right answer";
  const header = html("tr", {}, ["line", wanted, "got"].map((word) => html("th", {}, word)));
  const body = rows.map(([line, differs, expected, got]) =>
    html(
      "tr",
      { class: differs ? "differs" : "" },
      html("th", {}, `${differs ? "≠ " : ""}${line}`),
      diffSide("expected", expected),
      diffSide("got", got),
    ),
  );
  return html("table", { class: "diff" }, html("thead", {}, header), html("tbody", {}, body));
}

function explanation({ verdict, message, excerpts, labels: [description, hint] = [] }) {
  const parts = [
    description && html("p", { class: "muted" }, description),
    html("p", {}, shared.meanings[verdict], message && `: ${message}`),
    hint && html("p", {}, `Hint: ${hint}`),
  ];
  if (excerpts) {
    const input = shared.inputs[excerpts.input];
    const shown = html("pre", { class: "input" }, input ? withSigns(input, true) : muted("(empty)"));
    parts.push(
      excerpts.command && titled("h4", "Command", html("pre", {}, excerpts.command)),
      ...excerpts.files.map(([name, text]) => titled("h4", `The file ${name}`, html("pre", {}, text))),
      excerpts.has_input && titled("h4", excerpts.size ? `Start of the input (${excerpts.size} in all)` : "Input", shown),
      excerpts.diff.length > 0 && diffTable(excerpts.diff),
      excerpts.dialogue.length > 0 && titled("h4", "Dialogue", dialogueTable(excerpts.dialogue)),
      excerpts.output && titled("h4", ["AC", "WA", "JE"].includes(verdict) ? "Output" : "Output until then", html("pre", {}, excerpts.output)),
      excerpts.stderr.trim() && titled("h4", "stderr", html("pre", { class: "stderr" }, excerpts.stderr)),
    );
  } else if (verdict !== "JE") {
    parts.push(html("p", { class: "muted" }, "No excerpts were kept; judge run --case shows this case in full."));
  }
  return html("div", { class: "explanation" }, parts);
}

// The end of stderr is where the exception stands.
function scrollToEnds(node) {
  for (const text of node.querySelectorAll(".stderr")) text.scrollTop = text.scrollHeight;
}

function caseRow(each) {
  const cells = [
    html("span", {}, each.name),
    chip(each.verdict),
    MEASURES.map(({ format }, measure) => figure(format(each.used[measure]), isNear(each, measure))),
    muted(each.message || (MEASURES.some((_, measure) => isNear(each, measure)) && "near the limit")),
  ];
  if (each.verdict === "AC") return html("div", { class: "row" }, cells);
  return html("details", {}, html("summary", { class: "row" }, cells));
}

function showCases(cases, chosenName) {
  const rank = (at) => (cases[at].decided ? 0 : cases[at].verdict === "AC" ? 2 : 1);
  const failedFirst = cases.map((_, at) => at).sort((a, b) => rank(a) - rank(b));
  const list = html("div", { class: "cases" });
  const more = html("button", { class: "more" }, `Show all ${cases.length} cases`);
  const rows = [];
  const explain = (at) => {
    if (rows[at].matches("details") && !rows[at].querySelector(".explanation")) {
      rows[at].append(explanation(cases[at]));
      rows[at].open = true;
      scrollToEnds(rows[at]);
    }
  };
  const showUpTo = (count) => {
    for (const at of failedFirst.slice(list.children.length, count)) {
      rows[at] = list.appendChild(caseRow(cases[at]));
      rows[at].addEventListener("toggle", () => explain(at), { once: true });
      if (rows[at].matches("details")) rows[at].firstChild.addEventListener("click", () => rows[at].open || mark(at));
    }
    more.hidden = list.children.length === cases.length;
  };
  const mark = (at) => {
    for (const node of panel.querySelectorAll(".chosen")) node.classList.remove("chosen");
    for (const node of [rows[at], ...panel.querySelectorAll(`[data-case="${at}"]`)]) node.classList.add("chosen");
    panel.dispatchEvent(new CustomEvent("casechosen", { detail: cases[at].name }));
  };
  const reveal = (at) => {
    showUpTo(failedFirst.indexOf(at) + 1);
    explain(at);
    rows[at].open = true;
    mark(at);
    rows[at].scrollIntoView({ block: "nearest" });
  };
  const plots = html("div", { class: "plots" }, MEASURES.map((_, measure) => plot(cases, measure, reveal)));
  filled(panel, {}, [plots, html("h3", {}, rank(failedFirst[0]) < 2 ? "Cases, failures first" : "Cases"), list, more]);
  more.addEventListener("click", () => showUpTo(cases.length));
  showUpTo(CASES_AT_FIRST);
  onbeforeprint = () => rows.forEach((_, at) => explain(at));
  const chosen = cases.findIndex(({ name }) => name === chosenName);
  if (chosen >= 0) reveal(chosen);
  else if (cases[failedFirst[0]].decided) explain(failedFirst[0]);
}

function showSolution(number, caseName) {
  const { top, cases, shrunk } = readSolution(number);
  panel.innerHTML = top;
  if (shrunk) filled(panel, {}, titled("h3", "The smallest input that fails likewise", explanation(shrunk)));
  if (cases.length > 0) showCases(cases, caseName);
}
