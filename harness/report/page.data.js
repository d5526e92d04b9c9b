// The run, from the JSON in the page, and the filters that select its rows.

import { setting } from "./page.address.js";

const ROW_FIELDS = [
  "id",
  "project",
  "target",
  "unit",
  "outcome",
  "score",
  "max",
  "insns",
  "bytes",
  "candidates",
  "microseconds",
  "variations",
  "reason",
  "verified",
  "loops",
  "todo",
];
export const OUTCOMES = ["match", "lifted", "nonmatch", "declined", "noncompile", "failed"];

export const overview = JSON.parse(document.querySelector("#overview").textContent);
const largestSizes = overview.sizes.map((band) => Number(band.split("-")[1]) || Infinity);
const NO_CHOICES = new Set();
export const rows = overview.rows.map(readRow);
export const rowsById = new Map(rows.map((row) => [row.id, row]));
export const best = rows.some((row) => row.outcome === "lifted") ? "lifted" : "match";
export const moves = new Map((overview.comparison?.moved ?? []).map((move) => [move.id, move]));

// A run from before rows had a size in bytes is weighed in instructions.
export const codeUnit = rows.some((row) => row.bytes) ? "bytes" : "insns";

function readRow(fields, index) {
  const row = { index };
  for (let position = 0; position < ROW_FIELDS.length; position++)
    row[ROW_FIELDS[position]] = fields[position];
  row.isScored = row.outcome === "match" || row.outcome === "nonmatch";
  row.standing = row.isScored ? `${row.score}/${row.max}` : "";
  row.note = row.reason || row.variations;
  row.choices = row.variations ? new Set(row.variations.match(/(?<!\S)[^\s@]+(?=@)/g)) : NO_CHOICES;
  row.size = overview.sizes[largestSizes.findIndex((largest) => row.insns <= largest)];
  row.haystack = `${row.id} ${row.unit} ${row.note} ${row.verified}`.toLowerCase();
  return row;
}

function unpack(script) {
  const bytes = Uint8Array.from(atob(script.textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

export async function readDetail(row) {
  const block = document.querySelectorAll("script.block")[Math.floor(row.index / overview.rowsPerBlock)];
  return (await unpack(block))[row.index % overview.rowsPerBlock];
}

// The rows of each gate and of each triage class, as hexadecimal digits with a bit for each row.
let members;
function isMember(kind, name, row) {
  const digits = Object.hasOwn(members[kind], name) ? members[kind][name] : "";
  return (Number.parseInt(digits[row.index >> 2], 16) >> (row.index & 3)) & 1;
}

const FIELD_FILTERS = ["outcome", "verified", "project", "target", "unit", "size", "loops", "todo"];
const FILTERS = {
  ...Object.fromEntries(FIELD_FILTERS.map((name) => [name, (row, value) => row[name] === value])),
  change: (row, value) => moves.get(row.id)?.change === value,
  cause: (row, value) => moves.get(row.id)?.cause === value,
  variation: (row, value) => row.choices.has(value),
  gate: (row, value) => isMember("gate", value, row),
  class: (row, value) => isMember("class", value, row),
};
export const FILTER_KEYS = [...Object.keys(FILTERS), "q"];

export async function selectedRows() {
  if (setting("gate") || setting("class")) members ??= await unpack(document.querySelector("#members"));
  const tests = Object.entries(FILTERS)
    .map(([key, test]) => [test, setting(key)])
    .filter(([, value]) => value);
  const terms = setting("q").toLowerCase().split(/\s+/);
  return rows.filter(
    (row) =>
      tests.every(([test, value]) => test(row, value)) && terms.every((term) => row.haystack.includes(term)),
  );
}

// Counts rows and their code by outcome. `filter` selects the same rows.
export function tally(group, filter = {}) {
  const counts = { filter, rows: group.length, code: 0, rowsBy: {}, codeBy: {} };
  for (const outcome of OUTCOMES) counts.rowsBy[outcome] = counts.codeBy[outcome] = 0;
  for (const row of group) {
    counts.code += row[codeUnit];
    counts.rowsBy[row.outcome]++;
    counts.codeBy[row.outcome] += row[codeUnit];
  }
  return counts;
}

export function talliesBy(...keys) {
  const groups = Map.groupBy(rows, (row) => keys.map((key) => row[key]).join("\0"));
  return [...groups.values()].map((group) =>
    tally(group, Object.fromEntries(keys.map((key) => [key, group[0][key]]))),
  );
}
