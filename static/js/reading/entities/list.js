// The entities in full, beside the report.

const STANDING = { suggested: () => "suggested", disputed: ({ by }) => `only ${by.join(", ")}`, marked: () => "" };

export class List {
  constructor(panel, words, types) {
    Object.assign(this, { panel, words, types });
    this.element = panel.querySelector("ul");
    this.template = panel.querySelector("#entity-row").content.firstElementChild;
  }

  draw(entities, current) {
    const kept = new Set(entities);
    for (const row of [...this.element.children]) if (!kept.has(row.entity)) row.remove();
    const rows = new Map([...this.element.children].map((row) => [row.entity, row]));
    entities.forEach((entity, at) => {
      const here = this.element.children[at] ?? null;
      if (here?.entity !== entity) this.element.insertBefore(rows.get(entity) ?? this.rowOf(entity), here);
    });
    this.row?.removeAttribute("aria-current");
    this.row = this.element.children[entities.indexOf(current)];
    this.row?.setAttribute("aria-current", "true");
    this.panel.querySelector("[aria-live]").textContent = [...(this.row?.children ?? [])].map((cell) => cell.textContent).join(" ");
  }

  rowOf(entity) {
    const type = this.types.get(entity.label);
    const row = this.template.cloneNode(true);
    const [title, words, state, standing, coding] = row.children;
    Object.assign(row.dataset, { hue: type.hue, status: entity.status });
    row.entity = entity;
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
