// Draws the report from the JSON in the page. Every name goes in as a text node, never as markup.

const ROW_FIELDS = [
  "id",
  "outcome",
  "score",
  "max",
  "insns",
  "candidates",
  "microseconds",
  "variations",
  "reason",
  "verified",
];
const OUTCOMES = ["match", "lifted", "nonmatch", "declined", "noncompile", "failed"];
const MARKS = {
  same: "",
  register: "r",
  immediate: "i",
  reference: "s",
  branch: "b",
  replaced: "|",
  inserted: ">",
  deleted: "<",
};
const LONG_PAGE = 50;
const SHORT_PAGE = 10;

const find = (selector) => document.querySelector(selector);
const overview = JSON.parse(find("#overview").textContent);
const rows = overview.rows.map(readRow);
const rowsById = new Map(rows.map((row) => [row.id, row]));
const best = overview.total.lifted ? "lifted" : "match";

function readRow(fields, index) {
  const row = Object.fromEntries(ROW_FIELDS.map((name, position) => [name, fields[position]]));
  row.index = index;
  row.isScored = row.outcome === "match" || row.outcome === "nonmatch";
  row.standing = row.isScored ? `${row.score}/${row.max}` : "";
  row.note = row.reason || row.variations;
  row.haystack = `${row.id} ${row.note} ${row.verified}`.toLowerCase();
  return row;
}

// ---- Building blocks ----

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const count = (number) => number.toLocaleString("en");
const percent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "");
const milliseconds = (row) => (row.microseconds / 1000).toFixed(1);
const word = (text) => element("span", { className: text }, text);
const button = (label, onclick, className = "") =>
  element("button", { type: "button", onclick, className }, label);
const card = (title, ...children) =>
  element("div", { className: "card" }, title ? element("h3", {}, title) : "", ...children);
const rowLink = (id) => (rowsById.has(id) ? button(id, () => openRow(rowsById.get(id)), "row") : id);
const rowLinks = (ids) => element("div", {}, ...ids.map(rowLink));

// A column has a title, cell(item), and perhaps key(item) to sort by.
const textColumn = (title, key, cell = key) => ({ title, key, cell, className: "wrap" });
const wordColumn = (title, key) => ({ title, key, cell: (item) => word(key(item)), className: "" });
const numberColumn = (title, key, cell = (item) => count(key(item))) => ({
  title,
  key,
  cell,
  className: "number",
});
const plainColumn = (title, cell) => ({ title, cell, className: "" });

// A sortable table that keeps only one page of its items in the document.
class PagedTable {
  constructor(columns, items, pageSize) {
    this.columns = columns;
    this.pageSize = pageSize;
    this.headings = columns.map((column) => this.heading(column));
    this.body = element("tbody");
    this.position = element("span", { className: "quiet", role: "status" });
    this.previous = button("Previous", () => this.turn(-1));
    this.next = button("Next", () => this.turn(1));
    this.pager = element("div", { className: "controls" }, this.previous, this.next, this.position);
    this.pager.style.display = items.length > pageSize ? "" : "none";
    const head = element("thead", {}, element("tr", {}, ...this.headings));
    this.node = element("div", {}, element("table", {}, head, this.body), this.pager);
    this.show(items);
  }

  heading(column) {
    const label = column.key ? button(column.title, () => this.sortBy(column)) : column.title;
    return element("th", { scope: "col", className: column.className }, label);
  }

  sortBy(column) {
    this.direction = column === this.sorted ? -this.direction : 1;
    this.sorted = column;
    const order = this.direction > 0 ? "ascending" : "descending";
    for (const [index, heading] of this.headings.entries())
      heading.ariaSort = this.columns[index] === column ? order : null;
    this.show(this.items);
  }

  show(items) {
    const key = this.sorted?.key;
    this.items = key
      ? items.toSorted((a, b) => this.direction * ((key(a) > key(b)) - (key(a) < key(b))))
      : items;
    this.first = 0;
    this.draw();
  }

  turn(pages) {
    const first = this.first + pages * this.pageSize;
    if (first >= 0 && first < this.items.length) this.first = first;
    this.draw();
  }

  draw() {
    const shown = this.items.slice(this.first, this.first + this.pageSize);
    const last = this.first + shown.length;
    this.body.replaceChildren(...shown.map((item) => this.line(item)));
    if (!shown.length)
      this.body.append(
        element("tr", {}, element("td", { colSpan: this.columns.length, className: "quiet" }, "None.")),
      );
    this.position.textContent = `${count(Math.min(this.first + 1, last))} to ${count(last)} of ${count(this.items.length)}`;
    this.previous.ariaDisabled = this.first === 0;
    this.next.ariaDisabled = last === this.items.length;
  }

  line(item) {
    return element(
      "tr",
      {},
      ...this.columns.map(({ cell, className }) => element("td", { className }, cell(item))),
    );
  }
}

const table = (columns, items, pageSize = SHORT_PAGE) => new PagedTable(columns, items, pageSize).node;
const idColumn = textColumn(
  "row",
  (row) => row.id,
  (row) => rowLink(row.id),
);
const examplesColumn = plainColumn("smallest example", (item) => rowLinks(item.examples.slice(0, 1)));

// ---- One row ----

async function readDetail(row) {
  const block = document.querySelectorAll("script.block")[Math.floor(row.index / overview.rowsPerBlock)];
  const bytes = Uint8Array.from(atob(block.textContent), (character) => character.charCodeAt(0));
  const details = await new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).json();
  return details[row.index % overview.rowsPerBlock];
}

function diffBlock(diff) {
  const classes = { "+": "inserted", "-": "deleted", "@": "hunk" };
  const lines = diff.trimEnd().split("\n");
  return element(
    "pre",
    {},
    ...lines.map((line) => element("span", { className: `line ${classes[line[0]] ?? ""}` }, `${line}\n`)),
  );
}

function alignedLine([kind, referenceOffset, reference, candidateOffset, candidate]) {
  const side = (offset, text) => [
    element("td", { className: "number quiet" }, text === null ? "" : offset.toString(16)),
    element("td", {}, text ?? ""),
  ];
  const className = /^[a-z]$/.test(MARKS[kind]) ? "operands" : kind;
  const mark = element("td", { title: kind }, MARKS[kind]);
  return element(
    "tr",
    { className },
    ...side(referenceOffset, reference),
    mark,
    ...side(candidateOffset, candidate),
  );
}

function alignedTable(aligned) {
  const headings = ["", "reference", "", "", "candidate"].map((title) =>
    element("th", { scope: "col" }, title),
  );
  return element(
    "table",
    { className: "aligned" },
    element("tr", {}, ...headings),
    ...aligned.map(alignedLine),
  );
}

function factsLine(row, detail) {
  const verified = [row.verified && `verified ${row.verified}`, detail.verifyReason].join(" ").trim();
  const facts = [
    `${count(row.insns)} instructions`,
    `${count(row.candidates)} tried`,
    row.variations,
    row.reason,
    verified,
  ];
  return element("p", {}, word(row.outcome), ` ${row.standing} · ${facts.filter(Boolean).join(" · ")}`);
}

async function openRow(row) {
  const detail = await readDetail(row);
  const cards = (...children) => element("div", { className: "cards" }, ...children);
  const gates = detail.gates
    .filter(([, , sites]) => sites)
    .map(([name, gate, sites]) => `${name}/${gate} ×${sites}`);
  find("#detail-title").textContent = row.id;
  find("#detail-body").replaceChildren(
    factsLine(row, detail),
    detail.diff ? cards(card("Change in the C", diffBlock(detail.diff))) : "",
    cards(
      detail.source ? card("C", element("pre", {}, detail.source)) : "",
      detail.aligned.length ? card("Instructions", alignedTable(detail.aligned)) : "",
    ),
    gates.length ? card("Gates", element("span", { className: "quiet" }, gates.join(", "))) : "",
  );
  find("#detail").showModal();
}

// ---- Sections ----

function provenance({ name, settings }) {
  const commit =
    settings.commit &&
    `commit ${settings.commit.slice(0, 10)}${settings.dirty === "yes" ? " with changes" : ""}`;
  return [name, settings.id, commit].filter(Boolean).join(" · ");
}

function drawMoved({ base, totals, warnings, moved }) {
  const columns = [
    textColumn(
      "row",
      ([id]) => id,
      ([id]) => rowLink(id),
    ),
    wordColumn("change", ([, change]) => change),
    numberColumn("base", null, ([, , before]) => before),
    numberColumn("new", null, ([, , , after]) => after),
    textColumn("variations or reason", ([id]) => rowsById.get(id)?.note ?? ""),
  ];
  find("#moved").hidden = false;
  find("#moved").append(
    element(
      "p",
      {},
      element("strong", {}, totals),
      ` since ${provenance(base)}. Open a row for the diff of its C.`,
    ),
    ...warnings.map((warning) => element("p", { className: "warning" }, `Warning: ${warning}`)),
    moved.length ? card("", table(columns, moved)) : "",
  );
}

function outcomeBar(tally) {
  const present = OUTCOMES.filter((outcome) => tally[outcome]);
  const label = present.map((outcome) => `${count(tally[outcome])} ${outcome}`).join(", ");
  const parts = present.map((outcome) =>
    element("span", { className: outcome, style: `flex: ${tally[outcome]}` }),
  );
  return element("div", { className: "bar", role: "img", ariaLabel: label, title: label }, ...parts);
}

function drawRates() {
  const { total, groups } = overview;
  const tile = (label, value, className = "") =>
    element("div", {}, element("dt", {}, label), element("dd", { className }, value));
  const shown = [...OUTCOMES, "differs"].filter((outcome) => total[outcome] || outcome === best);
  find("#totals").append(
    tile(`${best} rate`, percent(total[best], total.rows)),
    tile("rows", count(total.rows)),
    ...shown.map((outcome) => tile(outcome, count(total[outcome]), outcome)),
  );
  const titles = { project: "project", target: "target", size: "instructions", loops: "has a loop" };
  for (const [key, title] of Object.entries(titles)) {
    const columns = [
      textColumn(title, null, (tally) => tally.label),
      numberColumn("rows", (tally) => tally.rows),
      numberColumn(best, (tally) => tally[best]),
      numberColumn(
        "rate",
        (tally) => tally[best] / tally.rows,
        (tally) => percent(tally[best], tally.rows),
      ),
      plainColumn("outcomes", outcomeBar),
    ];
    find("#rates .cards").append(card(`By ${key}`, table(columns, groups[key])));
  }
}

function drawTriage() {
  const titles = {
    differs: "Wrong behaviour",
    failed: "Failures",
    bug: "Bugs that spoiled a candidate",
    noncompile: "C that does not compile",
    nonmatch: "Nonmatches by kind of difference",
    declined: "Declines by reason",
  };
  const columns = [
    numberColumn("rows", (item) => item.rows),
    textColumn("class", (item) => item.name),
    examplesColumn,
  ];
  for (const [trouble, title] of Object.entries(titles)) {
    const classes = overview.triage.filter((item) => item.trouble === trouble);
    if (classes.length || trouble === "declined")
      find("#next .cards").append(card(title, table(columns, classes)));
  }
}

function winningVariations() {
  const wins = new Map();
  for (const row of rows) {
    const choices = row.variations.split(" ").filter(Boolean);
    for (const name of new Set(choices.map((choice) => choice.split("@")[0]))) {
      if (!wins.has(name)) wins.set(name, { name, matches: 0, rows: 0 });
      wins.get(name).rows++;
      wins.get(name).matches += row.outcome === "match";
    }
  }
  return [...wins.values()].sort((a, b) => b.matches - a.matches || b.rows - a.rows);
}

const insnsColumn = numberColumn("insns", (row) => row.insns);
const triedColumn = numberColumn("tried", (row) => row.candidates);
const timeColumn = numberColumn("ms", (row) => row.microseconds, milliseconds);

function drawSearch() {
  const winColumns = [
    textColumn("variation", (win) => win.name),
    numberColumn("in matches", (win) => win.matches),
    numberColumn("in all winners", (win) => win.rows),
  ];
  const slowest = rows.toSorted((a, b) => b.microseconds - a.microseconds).slice(0, LONG_PAGE);
  find("#search .cards").append(
    card("Variations that win", table(winColumns, winningVariations())),
    card("Slowest rows", table([idColumn, insnsColumn, triedColumn, timeColumn], slowest)),
  );
}

function drawRows() {
  const columns = [
    idColumn,
    wordColumn("outcome", (row) => row.outcome),
    numberColumn(
      "score",
      (row) => (row.isScored ? row.score : Infinity),
      (row) => row.standing,
    ),
    insnsColumn,
    triedColumn,
    timeColumn,
    textColumn("variations or reason", (row) => row.note),
  ];
  const paged = new PagedTable(columns, rows, LONG_PAGE);
  const [query, outcome] = [find("#query"), find("#outcome")];
  outcome.append(
    ...OUTCOMES.filter((name) => overview.total[name]).map((name) => element("option", {}, name)),
  );
  query.oninput = outcome.onchange = () => {
    const terms = query.value.toLowerCase().split(/\s+/);
    const wanted = (row) =>
      (!outcome.value || row.outcome === outcome.value) && terms.every((term) => row.haystack.includes(term));
    paged.show(rows.filter(wanted));
  };
  find("#rows").append(card("", paged.node));
}

function drawCensus() {
  const columns = [
    plainColumn("table", (gate) => gate.table),
    textColumn(
      "gate",
      (gate) => gate.gate,
      (gate) => element("span", { title: gate.why }, gate.gate),
    ),
    plainColumn("sound", (gate) => gate.sound),
    numberColumn("sites", (gate) => gate.sites),
    numberColumn("rows", (gate) => gate.rows),
    plainColumn("smallest example", (gate) => gate.idle || examplesColumn.cell(gate)),
  ];
  find("#census").append(card("", table(columns, overview.census, LONG_PAGE)));
}

function drawSettings() {
  const columns = [plainColumn("key", ([key]) => key), textColumn("value", null, ([, value]) => value)];
  find("#settings").append(card("", table(columns, Object.entries(overview.run.settings), LONG_PAGE)));
}

function drawHeader() {
  document.title = `liftbench: ${overview.run.name}`;
  find("#run-name").textContent = overview.run.name;
  find("#provenance").textContent = provenance(overview.run);
  for (const section of document.querySelectorAll("section:not([hidden])"))
    find("#contents").append(
      element("a", { href: `#${section.id}` }, section.querySelector("h2").textContent),
    );
  find("#close").onclick = () => find("#detail").close();
  find("#theme").onclick = () => {
    const { style } = document.documentElement;
    const isDark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = isDark ? "light" : "dark";
  };
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === find("#query") || find("#detail").open) return;
    event.preventDefault();
    find("#query").focus();
  });
}

if (overview.comparison) drawMoved(overview.comparison);
drawRates();
drawTriage();
drawSearch();
drawRows();
drawCensus();
drawSettings();
drawHeader();
