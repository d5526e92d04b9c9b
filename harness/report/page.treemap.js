// The code by unit. A unit's area is its size, and its stripes are its outcomes.

import { best, OUTCOMES } from "./page.data.js";
import { count, element, link, onlyRows, percent } from "./page.parts.js";

// Smaller units would not fill a pixel.
const MOST_UNITS = 2000;

// How far from square the worst cell is, if these areas share a strip along a side.
function squareness(areas, side) {
  const thickness = areas.reduce((sum, area) => sum + area) / side;
  return Math.max(areas[0] / thickness ** 2, thickness ** 2 / areas.at(-1));
}

// The squarified layout of Bruls, Huizing and van Wijk. The areas fall, and they fill the rectangle.
function layOut(areas, width, height) {
  const cells = [];
  const free = { x: 0, y: 0, width, height };
  while (cells.length < areas.length) {
    const [along, across, length, depth] =
      free.width < free.height ? ["x", "y", "width", "height"] : ["y", "x", "height", "width"];
    const strip = [areas[cells.length]];
    for (const area of areas.slice(cells.length + 1)) {
      if (squareness([...strip, area], free[length]) > squareness(strip, free[length])) break;
      strip.push(area);
    }
    const thickness = strip.reduce((sum, area) => sum + area) / free[length];
    let start = free[along];
    for (const area of strip) {
      cells.push({ [along]: start, [across]: free[across], [length]: area / thickness, [depth]: thickness });
      start += area / thickness;
    }
    free[across] += thickness;
    free[depth] -= thickness;
  }
  return cells;
}

function stripes(unit) {
  let end = 0;
  const stops = OUTCOMES.filter((outcome) => unit.codeBy[outcome]).map((outcome) => {
    const start = end;
    end += (100 * unit.codeBy[outcome]) / unit.code;
    return `var(--fill-${outcome}) ${start}% ${end}%`;
  });
  return `linear-gradient(to top, ${stops.join(", ")})`;
}

// The table of units has the same links, so these stay out of the keyboard's way.
function unitCell(unit, cell, width, height) {
  const name = unit.filter.unit || unit.filter.project;
  const share = percent(unit.codeBy[best], unit.code);
  const title = `${unit.filter.project} ${unit.filter.unit}: ${share} of its code, ${count(unit.rowsBy[best])} of ${count(unit.rows)} rows`;
  const hasRoom = cell.width > 44 && cell.height > 18;
  const anchor = link(onlyRows(unit.filter), { title, tabIndex: -1 }, hasRoom ? name.split("/").at(-1) : "");
  Object.assign(anchor.style, {
    left: `${(100 * cell.x) / width}%`,
    top: `${(100 * cell.y) / height}%`,
    width: `${(100 * cell.width) / width}%`,
    height: `${(100 * cell.height) / height}%`,
    background: stripes(unit),
  });
  return anchor;
}

export function drawTreemap(holder, tallies) {
  const units = tallies
    .filter((unit) => unit.code)
    .sort((a, b) => b.code - a.code)
    .slice(0, MOST_UNITS);
  const total = units.reduce((sum, unit) => sum + unit.code, 0);
  const map = element("div", { className: "treemap", role: "group", ariaLabel: "Code by unit" });
  holder.append(map);
  const [width, height] = [Math.max(map.clientWidth, 1), Math.max(map.clientHeight, 1)];
  const cells = layOut(
    units.map((unit) => (unit.code / total) * width * height),
    width,
    height,
  );
  map.append(...units.map((unit, index) => unitCell(unit, cells[index], width, height)));
}
