// Building blocks. Every name goes in as a text node, never as markup.

import { aim, setting, watchAddress } from "./page.address.js";
import { FILTER_KEYS } from "./page.data.js";

export const find = (selector) => document.querySelector(selector);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const count = (number) => number.toLocaleString("en");
export const percent = (part, whole) => (whole ? `${((100 * part) / whole).toFixed(1)}%` : "");
export const word = (text) => element("span", { className: text }, text);
export const card = (title, ...children) =>
  element("div", { className: "card" }, title ? element("h3", {}, title) : "", ...children);

// A long name may break after a colon, a slash or an underscore, and nowhere else.
export const breakable = (name) => name.split(/(?<=[:/_])/).flatMap((part) => [part, element("wbr")]);

export const link = (changes, properties, ...children) => aim(element("a", properties, ...children), changes);
export const rowLink = (id) => link({ row: id }, { className: "row" }, ...breakable(id));

const NO_FILTER = Object.fromEntries(
  [...FILTER_KEYS, "rows-page", "moved-page", "row"].map((key) => [key, ""]),
);
export const onlyRows = (filter) => ({ ...NO_FILTER, at: "rows", ...filter });
export const rowsLink = (filter, ...children) => link(onlyRows(filter), {}, ...children);

// A column has a title, cell(item), and perhaps key(item) to sort by.
export const textColumn = (title, key, cell = key) => ({ title, key, cell, className: "wrap" });
export const plainColumn = (title, key, cell = key) => ({ title, key, cell, className: "" });
export const numberColumn = (title, key, cell = (item) => count(key(item))) => ({
  title,
  key,
  cell,
  className: "number",
});
// Each number leads to the rows that it counts.
export const countColumn = (title, key, filter, text = (item) => count(key(item))) =>
  numberColumn(title, key, (item) => (key(item) ? rowsLink(filter(item), text(item)) : text(item)));

// A table that keeps only one page of its items in the document. The address holds NAME-sort and NAME-page.
export class PagedTable {
  constructor(name, columns, items, pageSize = 10) {
    Object.assign(this, { sortKey: `${name}-sort`, pageKey: `${name}-page`, columns, items, pageSize });
    this.headings = columns.map(({ title, key, className }) =>
      element("th", { scope: "col", className }, key ? element("a", {}, title) : title),
    );
    this.body = element("tbody");
    this.position = element("span", { className: "quiet", role: "status" });
    this.turners = ["Previous", "Next"].map((label) => element("a", { className: "button" }, label));
    this.pager = element("div", { className: "controls" }, ...this.turners, this.position);
    const head = element("thead", {}, element("tr", {}, ...this.headings));
    const scroller = element("div", { className: "scroller" }, element("table", {}, head, this.body));
    this.node = element("div", {}, scroller, this.pager);
    for (const turner of this.turners) turner.addEventListener("followed", () => this.showTop());
    watchAddress(() => this.draw());
  }

  showTop() {
    const covered = Number.parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) || 0;
    if (this.node.getBoundingClientRect().top < covered) this.node.scrollIntoView();
  }

  sort(order) {
    const direction = order.startsWith("-") ? -1 : 1;
    const column = this.columns.find(({ title, key }) => key && title === order.replace(/^-/, ""));
    const key = column?.key;
    this.sorted = key
      ? this.items.toSorted((a, b) => direction * ((key(a) > key(b)) - (key(a) < key(b))))
      : this.items;
    for (const [index, heading] of this.headings.entries()) {
      const { title, key } = this.columns[index];
      const isSorted = this.columns[index] === column;
      heading.ariaSort = isSorted ? (direction > 0 ? "ascending" : "descending") : null;
      if (key)
        aim(heading.firstChild, {
          [this.sortKey]: order === title ? `-${title}` : title,
          [this.pageKey]: "",
        });
    }
  }

  // Lines that stay the same are left alone, so that the keyboard's focus stays in them.
  draw() {
    const [order, items] = [setting(this.sortKey), this.items];
    const pages = Math.max(1, Math.ceil(items.length / this.pageSize));
    const page = Math.min(Math.max(Number.parseInt(setting(this.pageKey), 10) || 1, 1), pages);
    const isResorted = order !== this.drawn?.order || items !== this.drawn?.items;
    if (!isResorted && page === this.drawn.page) return;
    if (isResorted) this.sort(order);
    this.drawn = { order, items, page };
    const first = (page - 1) * this.pageSize;
    const shown = this.sorted.slice(first, first + this.pageSize);
    const none = element("td", { colSpan: this.columns.length, className: "quiet" }, "None.");
    this.body.replaceChildren(
      ...shown.map((item) => this.line(item)),
      ...(shown.length ? [] : [element("tr", {}, none)]),
    );
    this.pager.hidden = pages === 1;
    this.position.textContent = `${count(first + 1)} to ${count(first + shown.length)} of ${count(items.length)}`;
    for (const [index, turner] of this.turners.entries()) {
      const other = page + 2 * index - 1;
      aim(turner, { [this.pageKey]: other > 1 ? Math.min(other, pages) : "" });
      turner.ariaDisabled = other < 1 || other > pages;
    }
  }

  line(item) {
    return element(
      "tr",
      {},
      ...this.columns.map(({ cell, className }) => element("td", { className }, cell(item))),
    );
  }
}

export const table = (...parameters) => new PagedTable(...parameters).node;
