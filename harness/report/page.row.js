// One row, opened over the page: its C beside its instructions.

import { aim, go, setting, watchAddress } from "./page.address.js";
import { moves, readDetail, rowsById } from "./page.data.js";
import { breakable, count, element, find, rowsLink, word } from "./page.parts.js";

// For each kind of aligned line: its mark, its colour and what it means.
const KINDS = {
  same: ["", "same", ""],
  register: ["r", "operands", "register"],
  immediate: ["i", "operands", "immediate"],
  reference: ["s", "operands", "symbol"],
  branch: ["b", "operands", "branch target"],
  replaced: ["|", "replaced", "other instruction"],
  inserted: [">", "inserted", "only in the candidate"],
  deleted: ["<", "deleted", "only in the reference"],
};
const CONTEXT_LINES = 3;

const dialog = find("#detail");
// The open row: its lines of C, its aligned lines, and the first of each run of differences.
let opened = null;

// ---- The instructions ----

function alignedLine([kind, referenceOffset, reference, candidateOffset, candidate, line]) {
  const side = (offset, text) => [
    element("td", { className: "number quiet" }, text === null ? "" : offset.toString(16)),
    element("td", {}, text ?? ""),
  ];
  const [mark, className, meaning] = KINDS[kind];
  const cells = [
    ...side(referenceOffset, reference),
    element("td", { title: meaning }, mark),
    ...side(candidateOffset, candidate),
  ];
  return element("tr", { className, sourceLine: line, differs: kind !== "same" }, ...cells);
}

function unfold(fold) {
  for (const line of fold.lines) line.hidden = false;
  fold.hidden = true;
}

// Puts a button ahead of each long run of equal lines, to stand for it.
function addFolds(lines) {
  const isFar = (index) =>
    index < lines.length &&
    !lines.slice(Math.max(index - CONTEXT_LINES, 0), index + CONTEXT_LINES + 1).some((line) => line.differs);
  const folds = [];
  for (let start = 0, end = 0; start < lines.length; start = end + 1) {
    for (end = start; isFar(end); ) end++;
    if (end - start <= CONTEXT_LINES) continue;
    const button = element("button", { type: "button" }, `${count(end - start)} equal lines`);
    const fold = element("tr", { className: "fold" }, element("td", { colSpan: 5 }, button));
    fold.lines = lines.slice(start, end);
    for (const line of fold.lines) line.fold = fold;
    button.onclick = () => unfold(fold);
    lines[start].before(fold);
    folds.push(fold);
  }
  return folds;
}

function applyFolding() {
  opened.isFolded = setting("equal") !== "shown";
  for (const fold of opened.folds) {
    fold.hidden = !opened.isFolded;
    for (const line of fold.lines) line.hidden = opened.isFolded;
  }
  find("#folding").checked = opened.isFolded;
}

function drawInstructions(aligned) {
  const lines = aligned.map(alignedLine);
  const headings = ["", "reference", "", "", "candidate"].map((title) =>
    element("th", { scope: "col" }, title),
  );
  const body = element("tbody");
  for (const line of lines) body.append(line);
  const head = element("thead", {}, element("tr", {}, ...headings));
  find("#instructions").replaceChildren(element("table", { className: "aligned" }, head, body));
  find("#instructions").hidden = find("#detail-tools").hidden = !lines.length;
  const differences = lines.filter((line, index) => line.differs && !lines[index - 1]?.differs);
  return { lines, folds: addFolds(lines), differences, difference: -1 };
}

// ---- The C ----

function codeBlock(text, describe) {
  const lines = text
    .trimEnd()
    .split("\n")
    .map((line, index) => element("span", describe(line, index + 1), `${line}\n`));
  const block = element("pre");
  for (const line of lines) block.append(line);
  return block;
}

const part = (title, open, ...children) =>
  element("details", { open }, element("summary", {}, title), ...children);

function gateList(gates) {
  const items = gates.map(([table, gate, sites]) =>
    element("li", {}, rowsLink({ gate: `${table}/${gate}` }, `${table}/${gate}`), ` ×${sites}`),
  );
  return element("ul", {}, ...items);
}

function drawSource(detail, lines) {
  const differing = new Set(lines.filter((line) => line.differs).map((line) => line.sourceLine));
  const changes = { "+": "inserted", "-": "deleted", "@": "hunk" };
  const diff = codeBlock(detail.diff, (line) => ({ className: `line ${changes[line[0]] ?? ""}` }));
  const source = codeBlock(detail.source, (_, number) => ({
    className: differing.has(number) ? "line numbered differing" : "line numbered",
    sourceLine: number,
  }));
  const gates = detail.gates.filter(([, , sites]) => sites);
  find("#source").replaceChildren(
    detail.diff ? part("Change in the C", true, diff) : "",
    detail.source ? part("C", true, source) : element("p", { className: "quiet" }, "This row has no C."),
    gates.length ? part("Gates", !detail.source, gateList(gates)) : "",
  );
  return [...source.children];
}

// ---- Lighting one from the other ----

// Scrolls the pane alone, which scrollIntoView would not.
function reveal(node, always = false) {
  const pane = node.closest(".pane");
  const top = node.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  if (always || top < 40 || top > pane.clientHeight - 40) pane.scrollTop += top - pane.clientHeight / 3;
}

// Returns the line of C and its instructions, with a fold in place of those that it hides.
function light(number) {
  for (const node of dialog.querySelectorAll(".lit")) node.classList.remove("lit");
  const source = opened.source[number - 1];
  const lines = opened.lines
    .filter((line) => source && line.sourceLine === number)
    .map((line) => (line.hidden ? line.fold : line));
  for (const node of source ? [source, ...lines] : []) node.classList.add("lit");
  return { source, lines };
}

function pointAt(event) {
  const node = event.target.closest("tr, .numbered");
  if (!node?.sourceLine) return;
  const { source, lines } = light(node.sourceLine);
  const other = node === source ? lines[0] : source;
  if (other?.isConnected) reveal(other);
}

function openFoldsOf(event) {
  const number = event.target.closest(".numbered")?.sourceLine;
  for (const line of opened.lines) if (line.sourceLine === number && line.hidden) unfold(line.fold);
  pointAt(event);
}

function stepDifference(step) {
  const { differences } = opened;
  find("#position").textContent = differences.length ? "" : "no difference";
  if (!differences.length) return;
  differences[opened.difference]?.classList.remove("current");
  opened.difference = (opened.difference + step + differences.length) % differences.length;
  const line = differences[opened.difference];
  line.classList.add("current");
  find("#position").textContent = `${opened.difference + 1} of ${differences.length}`;
  reveal(line, true);
  const { source } = light(line.sourceLine);
  if (source?.isConnected && !opened.leadsWithDiff) reveal(source);
  opened.leadsWithDiff = false;
}

// ---- Opening and closing ----

function factsOf(id, row, detail) {
  const move = moves.get(id);
  const moved = move && [
    word(move.change),
    `: ${move.before || "none"} → ${move.after || "none"} (${move.cause})`,
  ];
  if (!row) return moved ?? ["This run has no such row."];
  const verified = row.verified && [
    word(row.verified),
    detail.verifyReason ? `: ${detail.verifyReason}` : "",
  ];
  const facts = [
    moved,
    [word(row.outcome), row.standing ? ` ${row.standing}` : ""],
    [`${count(row.insns)} instructions`],
    [`${count(row.candidates)} tried`],
    row.unit && [rowsLink({ project: row.project, unit: row.unit }, row.unit)],
    row.reason && [row.reason],
    verified && ["behaviour ", ...verified],
    row.variations && [element("span", { className: "quiet" }, row.variations)],
  ];
  return facts.filter(Boolean).flatMap((fact, index) => (index ? [" · ", ...fact] : fact));
}

function aimAtNeighbours(id, lists) {
  const list = lists().find((items) => items.some((item) => item.id === id)) ?? [];
  const index = list.findIndex((item) => item.id === id);
  for (const [anchor, neighbour] of [
    [find("#previous-row"), list[index - 1]],
    [find("#next-row"), list[index + 1]],
  ])
    aim(anchor, { row: neighbour?.id ?? id }).ariaDisabled = !neighbour;
}

async function openRow(id) {
  const row = rowsById.get(id);
  const detail = row ? await readDetail(row) : { source: "", diff: "", aligned: [], gates: [] };
  if (id !== setting("row")) return;
  find("#detail-title").replaceChildren(...breakable(id));
  find("#facts").replaceChildren(...factsOf(id, row, detail));
  opened = { id, leadsWithDiff: Boolean(detail.diff), ...drawInstructions(detail.aligned) };
  opened.source = drawSource(detail, opened.lines);
  applyFolding();
  if (!dialog.open) dialog.showModal();
  find("#source").scrollTop = 0;
  stepDifference(1);
}

function onKey(event) {
  const actions = {
    n: () => stepDifference(1),
    p: () => stepDifference(-1),
    f: () => find("#folding").click(),
    "[": () => find("#previous-row").click(),
    "]": () => find("#next-row").click(),
  };
  if (dialog.open && !event.ctrlKey && !event.metaKey && !event.altKey) actions[event.key]?.();
}

// `lists` gives the lists of rows that the page shows. The first that holds the row has its neighbours.
export function watchOpenRow(lists) {
  const legend = Object.values(KINDS).filter(([mark]) => mark);
  find("#legend").append(
    ...legend.map(([mark, className, meaning]) => element("span", { className }, `${mark} ${meaning}`)),
  );
  find("#close").onclick = () => dialog.close();
  find("#previous-difference").onclick = () => stepDifference(-1);
  find("#next-difference").onclick = () => stepDifference(1);
  find("#folding").onchange = (event) =>
    go({ equal: event.target.checked ? "" : "shown" }, { replaces: true });
  find("#panes").onpointermove = pointAt;
  find("#source").onclick = openFoldsOf;
  document.addEventListener("keydown", onKey);
  dialog.onclose = () => !dialog.open && setting("row") && go({ row: "" });
  watchAddress(async () => {
    const id = setting("row");
    if (!id) return dialog.close();
    aimAtNeighbours(id, lists);
    if (id !== opened?.id || !dialog.open) return await openRow(id);
    if (opened.isFolded === (setting("equal") !== "shown")) return;
    applyFolding();
    stepDifference(0);
  });
}
