// Reading findings: ties keys and clicks to the rows under each label that has details.

import { statedOn } from "../answers.js";
import { actionOf, digitOf, letterOf } from "../keys.js";
import { create, inOrder, merge, split, withDetail } from "./edits.js";
import { light, reveal, versionsOf, wordsOf } from "./light.js";
import { FindingList } from "./list.js";
import { optionChoices, Rows, Tray } from "./rows.js";
import { onKeyInField, startTyping, watchFields } from "./values.js";

const EDITS = { a: "add", x: "remove", c: "split", u: "merge", w: "words" };
// The first cell of a row holds its state.
const HEAD = 0;

export class Findings {
  // Beside entities, which have these letters, they need Shift.
  constructor(form, { answers, cursor, undos, values, text, warn, besideEntities }) {
    Object.assign(this, { form, cursor, text, warn, besideEntities });
    const input = form.elements.findings;
    this.list = new FindingList(input, answers, undos, (label, finding) => this.goTo(label, finding, this.at?.cell));
    this.labels = new Map();
    for (const [label, details] of JSON.parse(input.dataset.details)) {
      this.labels.set(label, new Rows(this.list.labels.get(label), details, text.words, values));
    }
    for (const { details } of this.list.all.flatMap(versionsOf)) {
      for (const [detail, shown] of Object.entries(details)) values.trust({ detail }, shown);
    }
    this.tray = new Tray();
    // Where the cursor is, if it is in a finding: `{id, cell, merging}`.
    this.at = null;
    this.marked = [];
    cursor.moved = () => {
      this.at = null;
      this.drawCursor();
    };
    for (const { grid } of this.labels.values()) this.watch(grid);
    // A button must take neither the selection nor the focus, or Enter would press it again.
    form.querySelector(".rows").addEventListener("mousedown", (event) => {
      if (event.target.matches("input") || !event.target.closest(".findings, [data-do]")) return;
      event.preventDefault();
      if (document.activeElement.matches("input")) document.activeElement.blur();
    });
    form.classList.toggle("shifted", besideEntities);
  }

  watch(grid) {
    watchFields(grid, (field, typed) => this.setDetail(...this.placeOf(field), typed));
    grid.addEventListener("focusin", ({ target }) => target.matches("input") && this.moveInto(target));
    grid.addEventListener("mouseover", ({ target }) => {
      const [finding, cell] = this.placeOf(target);
      if (finding) light(this.text, [finding], this.detailAt(finding.label, cell)?.key);
    });
    grid.addEventListener("mouseleave", () => this.drawCursor());
  }

  placeOf(element) {
    const row = element.closest(".finding-row");
    return row ? [row.finding, [...row.querySelectorAll(".cell")].indexOf(element.closest(".cell"))] : [];
  }

  detailAt(label, cell) {
    return this.labels.get(label).details[cell - 1];
  }

  // That of the first detail that fits, or else the head.
  cellFor({ label }, fits) {
    return this.labels.get(label).details.findIndex(({ key }) => fits(key)) + 1;
  }

  get label() {
    return this.labels.has(this.cursor.row?.dataset.key) ? this.cursor.row.dataset.key : undefined;
  }

  get siblings() {
    return this.label ? this.list.shown(this.label) : [];
  }

  get current() {
    return this.siblings.find(({ id }) => id === this.at?.id);
  }

  // In the order of the page.
  get shown() {
    return [...this.list.labels.keys()].filter((label) => this.labels.has(label)).flatMap((label) => this.list.shown(label));
  }

  // On a dispute, or else on a doubtful detail unless the voters differ on a label.
  start() {
    if (this.goToDispute() || this.cursor.row.querySelector(".opinions")) return;
    const finding = (this.cursor.row.matches(".doubtful") ? this.siblings : this.shown).find((it) => it.doubts.length);
    if (finding) this.goTo(finding.label, finding, this.cellFor(finding, (key) => finding.doubts.includes(key)));
  }

  draw() {
    for (const [label, rows] of this.labels) rows.draw(this.list.shown(label));
    this.list.write();
    if (this.at && !this.current) this.cursor.moveTo(this.cursor.row);
    else this.drawCursor();
  }

  drawCursor() {
    const { current, at } = this;
    const cell = current && this.labels.get(this.label).cellOf(current, at.cell);
    const detail = current && this.detailAt(this.label, at.cell);
    for (const element of this.marked) element.classList.remove("current");
    this.marked[0]?.removeAttribute("aria-describedby");
    this.marked = cell ? [cell, cell.closest(".finding-row")] : [];
    this.form.classList.toggle("in-finding", Boolean(cell));
    light(this.text, current ? [current] : this.siblings, detail?.key);
    if (!cell) return this.tray.element.remove();
    for (const element of this.marked) element.classList.add("current");
    cell.setAttribute("aria-describedby", "finding-choices");
    const prompt = current.sides ? "Take one reader’s version." : at.merging ? "Merge with" : detail?.options.length === 0 ? "Type a number, then ↵" : "";
    this.tray.show(this.marked[1], { prompt, definition: detail?.definition, choices: this.choices, canMerge: this.others.length > 0 });
  }

  goTo(label, finding, cell = HEAD, { focus = true } = {}) {
    const rows = this.labels.get(label);
    if (this.cursor.row !== rows.labelRow || !finding) this.cursor.moveTo(rows.labelRow, { focus });
    const element = finding && (rows.cellOf(finding, cell) ?? rows.cellOf(finding, (cell = HEAD)));
    if (!element) return;
    this.at = { id: finding.id, cell };
    this.drawCursor();
    if (focus) element.focus({ preventScroll: true });
    element.closest(".finding-row").scrollIntoView({ block: "nearest" });
    reveal(this.text, finding, this.detailAt(label, cell)?.key);
  }

  moveInto(field) {
    const [finding, cell] = this.placeOf(field);
    this.goTo(finding.label, finding, cell, { focus: false });
  }

  goToDispute() {
    const first = this.shown.find((it) => it.sides);
    if (first) this.goTo(first.label, first);
    return Boolean(first);
  }

  // Up and down go through a label's findings on the way to the next label.
  step(by) {
    const { siblings, at } = this;
    const next = siblings[siblings.findIndex(({ id }) => id === at?.id) + by];
    if (next) this.goTo(this.label, next, at?.cell);
    else if (at && by < 0) this.cursor.moveTo(this.cursor.row);
    else {
      this.cursor.step(by);
      if (by < 0 && this.siblings.length) this.goTo(this.label, this.siblings.at(-1));
    }
  }

  stepAlong(by) {
    const cells = this.labels.get(this.label).details.length + 1;
    this.goTo(this.label, this.current, (this.at.cell + by + cells) % cells);
  }

  // After an answer. From the last cell, a further digit must not change the state.
  advance() {
    this.stepAlong(this.detailAt(this.label, this.at.cell + 1) ? 1 : 0);
  }

  get others() {
    return this.siblings.filter((it) => it.id !== this.at.id && !it.sides);
  }

  // What the digits mean at the cursor.
  get choices() {
    const { current, label, at } = this;
    if (current.sides) return current.sides.map((side, index) => ({ digit: index + 1, act: () => this.take([side.version], side.state) }));
    if (at.merging) {
      const numberOf = ({ id }) => this.siblings.findIndex((it) => it.id === id) + 1;
      const captionOf = ({ details }) => Object.values(details).slice(0, 3).join(", ").replaceAll("_", " ") || "no details";
      return this.others.map((other) => ({ digit: numberOf(other), caption: captionOf(other), act: () => this.mergeWith(other) }));
    }
    const detail = this.detailAt(label, at.cell);
    const choices = detail
      ? optionChoices(detail.options, current.details[detail.key]).map((it) => ({ ...it, act: () => this.setDetail(current, at.cell, it.value) }))
      : ["present", "uncertain"]
          .filter((state) => this.cursor.row.querySelector(`[value=${state}]`))
          .map((state, index) => ({ digit: index + 1, caption: state, chosen: state === current.state, act: () => this.replace({ ...current, state }) }));
    return detail?.options.length === 0 ? [] : choices.map((it) => ({ ...it, advances: true }));
  }

  choose(choice) {
    this.warn("");
    choice.act();
    if (choice.advances) this.advance();
  }

  replace(finding, ...further) {
    this.list.change(finding.label, { [finding.id]: [finding, ...further] });
  }

  setDetail(finding, cell, value) {
    this.warn("");
    this.replace(withDetail(finding, this.detailAt(finding.label, cell).key, value));
  }

  takeSelection() {
    const range = this.text.selected;
    this.text.select(null);
    return range ? [range] : [];
  }

  add() {
    const { label } = this;
    if (!label) return this.warn("Go to a label that has details, then add its finding.");
    const blanks = this.siblings.filter((it) => this.list.isBlank(it));
    const state = this.siblings.length && this.siblings.every((it) => it.state === "uncertain") ? "uncertain" : "present";
    const finding = create({ label, state, ranges: this.takeSelection() });
    this.list.change(label, Object.fromEntries(blanks.map(({ id }) => [id, []])), { added: [finding] });
    this.goTo(label, finding, HEAD + 1);
  }

  remove(emptyAs) {
    const { current, label, siblings, at } = this;
    const place = siblings.findIndex(({ id }) => id === current.id);
    this.list.change(label, { [current.id]: [] }, { emptyAs });
    this.goTo(label, this.siblings[place] ?? this.siblings.at(-1), at.cell);
  }

  split() {
    const [first, second] = split(this.current);
    this.replace(first, second);
    this.goTo(this.label, second, this.at.cell);
  }

  merge() {
    const { others } = this;
    if (!others.length) return this.warn("This label has no other finding to merge with.");
    if (others.length === 1) return this.mergeWith(others[0]);
    this.at.merging = !this.at.merging;
    this.drawCursor();
  }

  mergeWith(other) {
    const { current, label, at } = this;
    at.merging = false;
    this.list.change(label, { [current.id]: [merge(current, other)], [other.id]: [] });
    this.goTo(label, current, at.cell);
  }

  // Words that it has already are taken off it.
  words() {
    const { current } = this;
    const [range] = this.takeSelection();
    if (!range) return this.warn("Select the finding’s words in the report first.");
    const others = current.ranges.filter(([start, end]) => end <= range[0] || range[1] <= start);
    const had = current.ranges.some((it) => String(it) === String(range));
    this.replace({ ...current, ranges: had ? others : inOrder([...others, range]) });
  }

  take(versions, emptyAs) {
    const { current, label } = this;
    const taken = versions.filter(Boolean).map(create);
    this.list.change(label, { [current.id]: taken }, { emptyAs });
    if (this.goToDispute()) return;
    const undecided = this.cursor.rows.find((row) => statedOn(row) === null);
    if (undecided) this.cursor.moveTo(undecided);
    else this.goTo(label, taken[0]);
  }

  // The readers meant different things.
  all() {
    const distinct = new Map(versionsOf(this.current).map((it) => [JSON.stringify([it.state, it.details]), it]));
    this.take([...distinct.values()]);
  }

  perform(edit) {
    this.warn("");
    const finding = this.current ?? (this.siblings.length === 1 ? this.siblings[0] : undefined);
    if (edit === "add") return this.add();
    if (!finding) return this.warn("Go to a finding first: ↓ leads from a label into its rows.");
    if (!this.current) this.goTo(this.label, finding);
    if (!finding.sides) this[edit]();
    else if (edit === "remove") this.take([]);
    else if (edit === "all" || edit === "split") this.all();
    else this.warn("Take one reader’s version first.");
  }

  editOf(event) {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    return isPlain && (event.shiftKey || !this.besideEntities) ? EDITS[letterOf(event)] : undefined;
  }

  onKey(event) {
    if (event.target.matches(".findings input")) {
      return onKeyInField(event, (way) => {
        this.stepAlong(0);
        if (way === "on") this.advance();
        else if (way !== "stay") this.step(way === "up" ? -1 : 1);
      });
    }
    const [edit, action] = [this.editOf(event), actionOf(event)];
    if (edit) {
      if (!event.repeat) this.perform(edit);
      return true;
    }
    // With Shift or a selection, the arrows are the entities'.
    if (this.besideEntities && event.key.startsWith("Arrow") && (event.shiftKey || this.text.selected)) return false;
    if (action === "down" || action === "up") this.step(action === "up" ? -1 : 1);
    else return Boolean(this.current) && this.onKeyInRow(event, action);
    return true;
  }

  onKeyInRow(event, action) {
    const { current, at } = this;
    const digit = digitOf(event);
    const field = !at.merging && this.labels.get(this.label).cellOf(current, at.cell).querySelector("input");
    const choice = this.choices.find((it) => digit && String(it.digit) === digit);
    if (action === "left" || action === "right") this.stepAlong(action === "left" ? -1 : 1);
    else if (event.key === "Escape") this.goTo(this.label, at.merging && current, at.cell);
    else if (["Backspace", "Delete"].includes(event.key)) {
      if (at.cell === HEAD) this.perform("remove");
      else this.setDetail(current, at.cell, "");
    } else if (field) return startTyping(field, event);
    else if (choice && !event.repeat) this.choose(choice);
    else if (at.cell === HEAD && !at.merging && !current.sides && ["3", "4"].includes(digit)) this.remove(digit === "3" ? "absent" : undefined);
    else return Boolean(digit);
    return true;
  }

  onClick(event) {
    const { target } = event;
    if (target.closest(".report .report-text")) return this.onClickInText(event);
    const [finding, cell] = this.placeOf(target);
    const label = finding?.label ?? target.closest("[data-do]")?.closest(".label")?.dataset.key;
    if (!label || target.matches("input")) return;
    const { choice, do: edit } = target.closest("button")?.dataset ?? {};
    // The second half of a double click would land on whatever has moved into the button's place.
    if ((choice || edit) && event.detail > 1) return;
    if (this.at?.merging && this.others.some(({ id }) => id === finding?.id)) return this.mergeWith(finding);
    if (!target.closest(".tray")) this.goTo(label, finding, Math.max(cell, HEAD));
    if (edit) this.perform(edit);
    else if (choice) this.choose(this.choices[choice]);
    else target.closest(".cell")?.querySelector("input")?.focus();
  }

  onClickInText(event) {
    if (!getSelection().isCollapsed) return;
    const offset = this.text.offsetAt(event);
    const holds = ([start, end]) => start <= offset && offset <= end;
    const here = this.shown.filter((it) => wordsOf(it).some(holds));
    // Each further click goes to the next finding on those words.
    const finding = here[(here.findIndex(({ id }) => id === this.clicked) + 1) % here.length];
    this.clicked = finding?.id;
    if (!finding) return;
    this.goTo(finding.label, finding, this.cellFor(finding, (key) => finding.evidence[key]?.some(holds)));
  }
}
