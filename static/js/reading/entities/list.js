// The entities and their links in full, beside the report.

import { isLink } from "./marks.js";

const dispute = ({ by, states = [] }) => [by.length && `only ${by.join(", ")}`, ...states.map((it) => it.join(": "))].filter(Boolean).join("; ");
const STANDING = { suggested: () => "suggested", disputed: dispute, marked: () => "" };

export class List {
  constructor(panel, words, types, relations) {
    Object.assign(this, { panel, words, types, relations });
    this.element = panel.querySelector("ul");
    this.template = panel.querySelector("#entity-row").content.firstElementChild;
  }

  draw({ all, chosen, byPlace }) {
    const kept = new Set(all);
    for (const row of [...this.element.children]) if (!kept.has(row.mark)) row.remove();
    const rows = new Map([...this.element.children].map((row) => [row.mark, row]));
    const rowOf = (mark) => rows.get(mark) ?? (isLink(mark) ? this.rowOfLink(mark, byPlace.get(mark.to)) : this.rowOf(mark));
    all.forEach((mark, at) => {
      const here = this.element.children[at] ?? null;
      if (here?.mark !== mark) this.element.insertBefore(rowOf(mark), here);
    });
    this.row?.removeAttribute("aria-current");
    this.row = this.element.children[all.indexOf(chosen)];
    this.row?.setAttribute("aria-current", "true");
    this.panel.querySelector(".spoken").textContent = [...(this.row?.children ?? [])].map((cell) => cell.textContent).join(" ");
  }

  rowOfLink(link, target) {
    const row = Object.assign(this.template.cloneNode(true), { className: "link", mark: link });
    const [title, words, , standing, coding] = row.children;
    row.dataset.status = link.status;
    title.textContent = this.relations.get(link.label).title;
    words.textContent = this.words.of(target.ranges);
    standing.textContent = STANDING[link.status](link);
    coding.remove();
    return row;
  }

  rowOf(entity) {
    const type = this.types.get(entity.label);
    const row = this.template.cloneNode(true);
    const [title, words, state, standing, coding] = row.children;
    Object.assign(row.dataset, { hue: type.hue, status: entity.status });
    row.mark = entity;
    title.textContent = type.title;
    words.textContent = this.words.of(entity.ranges);
    // Most entities are present, so only the others say what they are.
    if (entity.state && entity.state !== "present") state.textContent = state.dataset.state = entity.state;
    standing.textContent = STANDING[entity.status](entity);
    if (entity.code || "coded" in type) {
      coding.firstElementChild.textContent = entity.code ?? "";
      coding.lastElementChild.textContent = entity.code ? entity.title || "Not in the terminology" : "No code";
    } else coding.remove();
    return row;
  }
}
