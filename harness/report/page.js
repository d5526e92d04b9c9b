// The page's sections.

import { go, readAddress, setting, showSection, watchAddress } from "./page.address.js";
import {
  best,
  codeUnit,
  FILTER_KEYS,
  moves,
  OUTCOMES,
  overview,
  rows,
  rowsById,
  selectedRows,
  talliesBy,
  tally,
} from "./page.data.js";
import {
  breakable,
  card,
  count,
  countColumn,
  element,
  find,
  link,
  numberColumn,
  onlyRows,
  PagedTable,
  percent,
  plainColumn,
  rowLink,
  rowsLink,
  table,
  textColumn,
  word,
} from "./page.parts.js";
import { watchOpenRow } from "./page.row.js";
import { drawTreemap } from "./page.treemap.js";

const SHORT_PAGE = 5;
const LONG_PAGE = 50;
const total = tally(rows);
const codeTitle = codeUnit === "bytes" ? "code" : "instructions";

const idColumn = textColumn(
  "row",
  (row) => row.id,
  (row) => rowLink(row.id),
);
const insnsColumn = numberColumn("insns", (row) => row.insns);
const triedColumn = numberColumn("tried", (row) => row.candidates);
const timeColumn = numberColumn(
  "ms",
  (row) => row.microseconds,
  (row) => (row.microseconds / 1000).toFixed(1),
);
// The open row shows all of it.
const noteColumn = (key) =>
  textColumn("variations or reason", key, (item) => element("div", { className: "note" }, key(item)));
const exampleOf = (item) => (item.example ? rowLink(item.example) : "");
const nameOf = (text) => element("span", {}, ...breakable(text));

function tile(changes, label, value, className = "") {
  const parts = [element("span", { className: "quiet" }, label), element("strong", { className }, value)];
  return link(changes, { className: "tile" }, ...parts);
}

const filterButton = (key) =>
  link(
    { [key]: "", "rows-page": "", "moved-page": "" },
    { className: "button", title: "Remove this filter" },
    `${key}: ${setting(key)} ×`,
  );

function provenance({ name, settings }) {
  const commit =
    settings.commit &&
    `commit ${settings.commit.slice(0, 10)}${settings.dirty === "yes" ? " with changes" : ""}`;
  return [name, settings.id, commit].filter(Boolean).join(" · ");
}

// ---- What moved ----

const onlyMoves = (filter) => ({ ...filter, at: "moved" });
const causeLink = (cause) => rowsLink(onlyMoves({ cause }), cause);

function causesTable(moved) {
  const groups = [...Map.groupBy(moved, (move) => move.cause)]
    .map(([cause, members]) => ({ cause, members }))
    .sort((a, b) => b.members.length - a.members.length);
  const counting = (title, change) =>
    countColumn(
      title,
      ({ members }) => members.filter((move) => !change || move.change === change).length,
      ({ cause }) => onlyMoves({ cause, change }),
    );
  const smallest = ({ members }) => members.reduce((a, b) => (b.insns < a.insns ? b : a));
  const columns = [
    textColumn("cause", null, (group) => causeLink(group.cause)),
    counting("rows", ""),
    counting("lost", "lost"),
    counting("gained", "gained"),
    textColumn("smallest example", null, (group) => rowLink(smallest(group).id)),
  ];
  return table("causes", columns, groups, SHORT_PAGE);
}

function drawMoved({ base, warnings, moved }) {
  const columns = [
    idColumn,
    plainColumn("change", null, (move) => word(move.change)),
    numberColumn("base", null, (move) => move.before),
    numberColumn("new", null, (move) => move.after),
    numberColumn("insns", (move) => move.insns),
    textColumn(
      "cause",
      (move) => move.cause,
      (move) => causeLink(move.cause),
    ),
    noteColumn((move) => rowsById.get(move.id)?.note ?? ""),
  ];
  const byChange = Map.groupBy(moved, (move) => move.change);
  const only = (change) => ({ change, cause: "", "moved-page": "", "rows-page": "" });
  const tiles = [...byChange].map(([change, group]) =>
    tile(only(change), change, count(group.length), change),
  );
  const chosen = element("div", { className: "controls" });
  let filter = null;
  watchAddress(() => {
    const cause = setting("cause");
    if (filter === `${setting("change")} ${cause}`) return;
    filter = `${setting("change")} ${cause}`;
    paged.items = (byChange.get(setting("change")) ?? moved).filter((move) => !cause || move.cause === cause);
    chosen.replaceChildren(cause ? filterButton("cause") : "");
    for (const [index, change] of [...byChange.keys()].entries())
      tiles[index].ariaCurrent = change === setting("change");
  });
  const paged = new PagedTable("moved", columns, moved);
  find("#moved").hidden = false;
  find("#moved").append(
    element("p", {}, `${moved.length ? "Since" : "No row moved since"} ${provenance(base)}.`),
    ...warnings.map((warning) => element("p", { className: "warning" }, `Warning: ${warning}`)),
  );
  if (moved.length)
    find("#moved").append(
      element("div", { className: "tiles" }, tile(only(""), "moved", count(moved.length)), ...tiles),
      Object.assign(card("", causesTable(moved)), { id: "causes" }),
      chosen,
      Object.assign(card("", paged.node), { id: "moves" }),
    );
  return paged;
}

// ---- Rates ----

function outcomeBar(group) {
  const parts = OUTCOMES.filter((outcome) => group.rowsBy[outcome]).map((outcome) => {
    const title = `${count(group.rowsBy[outcome])} ${outcome}`;
    const style = `flex: ${group.codeBy[outcome]}; background: var(--fill-${outcome})`;
    return link(onlyRows({ ...group.filter, outcome }), { title, ariaLabel: title, style });
  });
  return element("div", { className: "bar" }, ...parts);
}

function ratesTable(key, title, groups) {
  const good = (group) => ({ ...group.filter, outcome: best });
  const share = (name, part, whole) =>
    countColumn(
      name,
      (group) => part(group) / whole(group) || 0,
      good,
      (group) => percent(part(group), whole(group)),
    );
  const columns = [
    textColumn(title, null, (group) =>
      rowsLink(group.filter, nameOf(group.filter[key] || group.filter.project)),
    ),
    countColumn(
      "rows",
      (group) => group.rows,
      (group) => group.filter,
    ),
    countColumn(best, (group) => group.rowsBy[best], good),
    share(
      "of rows",
      (group) => group.rowsBy[best],
      (group) => group.rows,
    ),
    share(
      `of ${codeTitle}`,
      (group) => group.codeBy[best],
      (group) => group.code,
    ),
    { title: `${codeTitle} by outcome`, cell: outcomeBar, className: "outcomes" },
  ];
  return table(`by-${key}`, columns, groups);
}

function drawTotals() {
  const counted = (key, value) => {
    const number = rows.filter((row) => row[key] === value).length;
    const label = key === "verified" ? `behaviour ${value}` : value;
    return number || value === best ? [tile(onlyRows({ [key]: value }), label, count(number), value)] : [];
  };
  const done = best === "match" ? "matched" : best;
  find("#totals").append(
    tile(onlyRows({ outcome: best }), `${codeTitle} ${done}`, percent(total.codeBy[best], total.code)),
    tile(onlyRows({ outcome: best }), `functions ${done}`, percent(total.rowsBy[best], total.rows)),
    tile(onlyRows({}), "rows", count(total.rows)),
    ...OUTCOMES.flatMap((outcome) => counted("outcome", outcome)),
    ...["differs", "unknown"].flatMap((verdict) => counted("verified", verdict)),
  );
}

function drawRates() {
  const titles = { project: "project", target: "target", size: "instructions", loops: "has a loop" };
  if (rows.some((row) => row.todo === "yes")) titles.todo = "still assembly";
  for (const [key, title] of Object.entries(titles)) {
    const groups = talliesBy(key).sort((a, b) =>
      a.filter[key].localeCompare(b.filter[key], "en", { numeric: true }),
    );
    find("#rates .cards").append(card(`By ${key}`, ratesTable(key, title, groups)));
  }
}

function drawUnits() {
  const left = (unit) => unit.code - unit.codeBy[best];
  const units = talliesBy("project", "unit").sort((a, b) => left(b) - left(a));
  const key = OUTCOMES.filter((outcome) => total.rowsBy[outcome]).map((outcome) =>
    rowsLink(
      { outcome },
      element("span", { className: "swatch", style: `background: var(--fill-${outcome})` }),
      outcome,
    ),
  );
  const holder = card("", element("div", { className: "controls" }, ...key));
  find("#units").append(
    holder,
    card("Units, with the most code left first", ratesTable("unit", "unit", units)),
  );
  drawTreemap(holder, units);
}

// ---- What is left, and how the search went ----

function drawTriage() {
  const titles = {
    differs: "Wrong behaviour",
    failed: "Failures",
    bug: "Bugs that spoiled a candidate",
    noncompile: "C that does not compile",
    nonmatch: "Nonmatches by kind of difference",
    declined: "Declines by reason",
  };
  const filter = (item) => ({ class: `${item.trouble}/${item.name}` });
  const columns = [
    countColumn("rows", (item) => item.rows, filter),
    countColumn(
      `of ${codeTitle}`,
      (item) => item[codeUnit],
      filter,
      (item) => percent(item[codeUnit], total.code),
    ),
    textColumn(
      "class",
      (item) => item.name,
      (item) => rowsLink(filter(item), item.name),
    ),
    textColumn("smallest example", null, exampleOf),
  ];
  for (const [trouble, title] of Object.entries(titles)) {
    const classes = overview.triage.filter((item) => item.trouble === trouble);
    if (classes.length || trouble === "declined")
      find("#next .cards").append(card(title, table(trouble, columns, classes)));
  }
}

function winningVariations() {
  const wins = new Map();
  for (const row of rows)
    for (const variation of row.choices) {
      if (!wins.has(variation)) wins.set(variation, { variation, matches: 0, rows: 0 });
      wins.get(variation).rows++;
      wins.get(variation).matches += row.outcome === "match";
    }
  return [...wins.values()].sort((a, b) => b.matches - a.matches || b.rows - a.rows);
}

function drawSearch() {
  const all = ({ variation }) => ({ variation });
  const columns = [
    textColumn(
      "variation",
      (win) => win.variation,
      (win) => rowsLink(all(win), win.variation),
    ),
    countColumn(
      "in matches",
      (win) => win.matches,
      (win) => ({ ...all(win), outcome: "match" }),
    ),
    countColumn("in all winners", (win) => win.rows, all),
  ];
  const slowest = rows.toSorted((a, b) => b.microseconds - a.microseconds).slice(0, LONG_PAGE);
  find("#search .cards").append(
    card("Variations that win", table("wins", columns, winningVariations())),
    card("Slowest rows", table("slowest", [idColumn, insnsColumn, triedColumn, timeColumn], slowest)),
  );
}

// ---- Rows ----

function drawControls() {
  const controls = { q: find("#query"), outcome: find("#outcome"), verified: find("#verified") };
  controls.outcome.append(...OUTCOMES.map((outcome) => element("option", {}, outcome)));
  for (const [key, control] of Object.entries(controls))
    control.oninput = () =>
      go(
        { [key]: control.value, "rows-page": "", at: "rows" },
        { replaces: key === "q" && setting("q") !== "" },
      );
  watchAddress(() => {
    for (const [key, control] of Object.entries(controls))
      if (control.value !== setting(key)) control.value = setting(key);
    const others = FILTER_KEYS.filter((key) => setting(key) && !controls[key]);
    find("#filters").replaceChildren(
      ...others.map(filterButton),
      FILTER_KEYS.some(setting) ? rowsLink({}, "Show all") : "",
    );
  });
}

function drawRows() {
  const changeOf = (row) => moves.get(row.id)?.change ?? "";
  const columns = [
    idColumn,
    plainColumn(
      "outcome",
      (row) => row.outcome,
      (row) => word(row.outcome),
    ),
    ...(moves.size ? [plainColumn("change", changeOf, (row) => word(changeOf(row)))] : []),
    numberColumn(
      "score",
      (row) => (row.isScored ? row.score : Infinity),
      (row) => row.standing,
    ),
    insnsColumn,
    triedColumn,
    timeColumn,
    ...(rows.some((row) => row.verified)
      ? [
          plainColumn(
            "behaviour",
            (row) => row.verified,
            (row) => word(row.verified),
          ),
        ]
      : []),
    noteColumn((row) => row.note),
  ];
  let filter = null;
  watchAddress(async () => {
    const wanted = JSON.stringify(FILTER_KEYS.map(setting));
    if (wanted === filter) return;
    paged.items = await selectedRows();
    filter = wanted;
    const { code } = tally(paged.items);
    find("#selected").textContent =
      `${count(paged.items.length)} of ${count(rows.length)} rows, ${percent(code, total.code)} of the ${codeTitle}`;
  });
  const paged = new PagedTable("rows", columns, rows, LONG_PAGE);
  find("#rows").append(card("", paged.node));
  return paged;
}

// ---- The rest ----

function drawCensus() {
  const filter = (gate) => ({ gate: `${gate.table}/${gate.gate}` });
  const name = (gate) => element("span", { title: gate.why }, gate.gate);
  const columns = [
    plainColumn("table", (gate) => gate.table),
    textColumn(
      "gate",
      (gate) => gate.gate,
      (gate) => (gate.rows ? rowsLink(filter(gate), name(gate)) : name(gate)),
    ),
    plainColumn("sound", (gate) => gate.sound),
    countColumn("sites", (gate) => gate.sites, filter),
    countColumn("rows", (gate) => gate.rows, filter),
    textColumn("smallest example", null, (gate) => gate.idle || exampleOf(gate)),
  ];
  const busiestFirst = overview.census.toSorted((a, b) => b.sites - a.sites);
  find("#census").append(card("", table("census", columns, busiestFirst, LONG_PAGE)));
}

function drawSettings() {
  const columns = [plainColumn("key", ([key]) => key), textColumn("value", null, ([, value]) => value)];
  find("#settings").append(
    card("", table("settings", columns, Object.entries(overview.run.settings), LONG_PAGE)),
  );
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

function drawHeader() {
  document.title = `liftbench: ${overview.run.name}`;
  find("#run-name").textContent = overview.run.name;
  find("#provenance").textContent = provenance(overview.run);
  for (const section of document.querySelectorAll("section:not([hidden])"))
    find("#contents").append(link({ at: section.id }, {}, section.querySelector("h2").textContent));
  find("#theme").onclick = switchTheme;
  // The header may wrap, and what is scrolled to has to stop below it.
  new ResizeObserver(([{ target }]) => {
    const covered = getComputedStyle(target).position === "sticky" ? target.offsetHeight : 0;
    document.documentElement.style.scrollPaddingTop = `${covered + 8}px`;
  }).observe(find("header"));
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === find("#query") || find("#detail").open) return;
    event.preventDefault();
    find("#rows").scrollIntoView();
    find("#query").focus();
  });
}

const movedTable = overview.comparison && drawMoved(overview.comparison);
drawTotals();
drawRates();
drawUnits();
drawTriage();
drawSearch();
drawControls();
const rowsTable = drawRows();
drawCensus();
drawSettings();
drawHeader();
watchOpenRow(() =>
  (setting("at") === "rows" ? [rowsTable] : [movedTable, rowsTable]).map((paged) => paged?.sorted ?? []),
);
await readAddress();
showSection();
