// Draws one label's findings as rows of cells. Rows are updated in place, so that typing is never disturbed.

// In characters.
const WIDEST = 20;

const copy = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);
const spoken = (option) => option.replaceAll("_", " ");
// "8 weeks" brings a unit of its own.
const unitOf = (value, unit) => (/\p{L}$/u.test(value) ? "" : unit);

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function choiceButton({ digit, caption, chosen }, at) {
  const button = copy("finding-choice");
  button.dataset.choice = at;
  button.ariaPressed = chosen === undefined ? null : String(chosen);
  Object.assign(button.firstElementChild, { textContent: digit ?? "", hidden: digit === undefined });
  button.append(caption);
  return button;
}

export class Rows {
  constructor(labelRow, details, words, values) {
    Object.assign(this, { labelRow, details, words, values });
    this.title = labelRow.getAttribute("aria-label");
    this.grid = Object.assign(document.createElement("div"), { className: "findings", role: "grid", ariaLabel: `Findings of ${this.title}` });
    this.drawn = new Map();
  }

  cellOf(finding, at) {
    return this.drawn.get(finding.id)?.querySelectorAll(".cell")[at];
  }

  draw(findings) {
    if (!findings.length) {
      this.drawn.clear();
      this.grid.replaceChildren();
      return this.grid.remove();
    }
    if (!this.grid.isConnected) this.labelRow.after(this.grid);
    this.grid.style.setProperty("--depth", this.labelRow.style.getPropertyValue("--shown-depth"));
    for (const [id, row] of this.drawn) {
      if (findings.some((it) => it.id === id)) continue;
      this.drawn.delete(id);
      row.remove();
    }
    findings.forEach((finding, at) => {
      if (!this.drawn.has(finding.id)) this.drawn.set(finding.id, finding.sides ? this.makeDispute(finding) : this.make());
      const row = this.drawn.get(finding.id);
      row.finding = finding;
      if (this.grid.children[at] !== row) this.grid.insertBefore(row, this.grid.children[at] ?? null);
      if (!finding.sides) this.fill(row, finding, at + 1);
    });
    // Each column is as wide as its longest value, in every row.
    this.details.forEach(({ key, title, unit }, at) => {
      const lengths = findings.map(({ details }) => (details[key] ? details[key].length + unit.length : 0));
      this.grid.style.setProperty(`--column-${at}`, Math.min(Math.max(title.length * 0.7, ...lengths), WIDEST));
    });
  }

  make() {
    const row = copy("finding-row");
    for (const [at, { title, unit, options }] of this.details.entries()) {
      const cell = copy(options.length ? "finding-option" : "finding-number");
      cell.querySelector("small").textContent = cell.title = title;
      cell.style.setProperty("--column", `var(--column-${at})`);
      if (!options.length) {
        cell.querySelector("input").ariaLabel = unit ? `${title} in ${unit}` : title;
      }
      row.querySelector(".details-of").append(cell);
    }
    return row;
  }

  fill(row, finding, number) {
    const [head, ...cells] = row.querySelectorAll(".cell");
    const words = finding.ranges.length ? `“${this.words.of(finding.ranges)}”` : "no words";
    Object.assign(head, { textContent: number, title: `${this.title} ${number}, ${finding.state}, ${words}` });
    head.ariaLabel = head.title;
    head.dataset.state = finding.state;
    const errors = this.details.map(({ key, title, unit, options }, at) => {
      const [cell, value] = [cells[at], finding.details[key] ?? ""];
      const field = cell.querySelector("input");
      const error = field && this.values.show(field, { detail: key }, value);
      const shown = options.length ? spoken(value) : this.values.meaning({ detail: key }, value).shown;
      const isDoubtful = finding.doubts.includes(key);
      if (field) cell.style.setProperty("--length", shown.length);
      setText(cell.querySelector(field ? ".unit" : "b"), field ? unitOf(shown, unit) : shown);
      cell.classList.toggle("refused", Boolean(error));
      cell.classList.toggle("empty", !value);
      cell.classList.toggle("doubtful", isDoubtful);
      cell.ariaLabel = `${title}: ${shown || "not given"}${isDoubtful ? " (in doubt)" : ""}`;
      return error && `${title}: ${error}`;
    });
    setText(row.querySelector(".fault"), errors.filter(Boolean).join(" "));
  }

  // Each reader's version side by side, with what differs in bold.
  makeDispute({ sides }) {
    const row = copy("finding-dispute");
    const given = sides.map((it) => it.version).filter(Boolean);
    const differs = (valueOf) => new Set(given.map(valueOf)).size > 1;
    const buttons = sides.map(({ reader, version: finding }, at) => {
      const button = choiceButton({ digit: at + 1, caption: reader }, at);
      const said = button.appendChild(Object.assign(document.createElement("span"), { className: "said" }));
      const part = (text, stressed) => said.append(Object.assign(document.createElement(stressed ? "strong" : "span"), { textContent: text }), " ");
      if (!finding) part("no such finding", true);
      else if (finding.state !== "present" || differs((it) => it.state) || !Object.keys(finding.details).length) part(finding.state, differs((it) => it.state));
      for (const { key, title, unit, options } of finding ? this.details : []) {
        const [value, stressed] = [finding.details[key], differs((it) => it.details[key])];
        if (value) part(options.length ? spoken(value) : `${title.toLowerCase()} ${value} ${unitOf(value, unit)}`.trim(), stressed);
        else if (stressed) part(`no ${title.toLowerCase()}`, true);
      }
      return button;
    });
    row.querySelector(".cell").append(...buttons);
    return row;
  }
}

// What can be done at the cursor. It lies under the current finding.
export class Tray {
  constructor() {
    this.element = copy("finding-tray");
  }

  show(row, { prompt, definition, choices, canMerge }) {
    const isDispute = Boolean(row.finding.sides);
    const content = JSON.stringify([prompt, isDispute || choices]);
    if (content !== this.content) this.element.querySelector(".choices").replaceChildren(prompt, ...(isDispute ? [] : choices.map(choiceButton)));
    this.content = content;
    this.element.querySelector(".definition").textContent = definition ?? "";
    for (const button of this.element.querySelectorAll("[data-do]")) {
      const action = button.dataset.do;
      button.hidden = isDispute ? action !== "all" : action === "all" || (action === "merge" && !canMerge);
    }
    if (this.element.parentElement !== row) row.append(this.element);
  }
}

export const optionChoices = (options, value) => [
  ...options.map((option, at) => ({ digit: at < 9 ? at + 1 : undefined, caption: spoken(option), value: option, chosen: option === value })),
  { digit: 0, caption: "not given", value: "", chosen: !value },
];
