// Key words: those that a reader marks as showing a label. They wait unseen while their label has another answer.

import { isValue, statedOn } from "./answers.js";
import { ReportText } from "./text.js";
import { letterOf } from "./keys.js";

const ASSERTED = ["present", "uncertain"];
const ARROWS = { ArrowLeft: [true, -1], ArrowRight: [true, 1], ArrowUp: [false, -1], ArrowDown: [false, 1] };

const isAsserted = (row) => ASSERTED.includes(row.matches(".implied") ? row.dataset.state : statedOn(row));
const overlap = (one, other) => one[0] < other[1] && other[0] < one[1];

export class Rationales {
  #text;

  constructor(form, { answers, cursor, undos, entities, warn }) {
    Object.assign(this, { form, answers, cursor, undos, warn, besideEntities: Boolean(entities) });
    this.#text = entities?.text;
    this.field = form.elements.rationales;
    // Each is `{label, range, option}`. Those of a choice show one of its options.
    this.all = JSON.parse(this.field.value);
    this.first = JSON.stringify(this.all);
    // The selection that the find box took away, and whether the arrows are selecting words.
    this.held = null;
    this.picking = false;
    form.querySelector(".labels").addEventListener("mousedown", (event) => this.onPress(event));
    form.querySelector(".report").addEventListener("pointerdown", () => (this.picking = false));
    form.querySelector("#find").addEventListener("blur", () => this.hold(null));
    answers.watchers.push(() => this.draw());
    this.draw();
  }

  // Most reports get no key words, and need not be cut into words.
  get text() {
    return (this.#text ??= new ReportText(this.form.querySelector(".report .report-text"), { wrapped: false }));
  }

  get selected() {
    const selection = getSelection();
    const isInReport = !selection.isCollapsed && this.form.querySelector(".report").contains(selection.anchorNode);
    return isInReport ? this.text.selected : null;
  }

  get touched() {
    return JSON.stringify(this.all) !== this.first;
  }

  // An adjudicator sees every reader's until the label is answered.
  shownOn(row) {
    const stated = statedOn(row);
    const fits = ({ option }) => stated === null || (isValue(row) ? option === stated : isAsserted(row));
    return this.all.filter((it) => it.label === row.dataset.key && fits(it));
  }

  isOwnKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    // Entities have every free letter.
    return this.besideEntities ? event.shiftKey && letterOf(event) === "k" : letterOf(event) === "e";
  }

  onKey(event) {
    if (event.target.matches("input.number")) return false;
    if (this.isOwnKey(event)) {
      if (!event.repeat) this.markOrPick();
      return true;
    }
    const selected = this.picking && this.selected;
    if (!selected || !(event.key in ARROWS || event.key === "Escape")) return false;
    if (event.key === "Escape") this.pick(null);
    else this.pick(this.stepped(selected, ...ARROWS[event.key], event.shiftKey) ?? selected);
    return true;
  }

  // As among entities: by a word or a sentence, and with Shift the selection's end or its start.
  stepped(range, along, by, stretching) {
    const { words } = this.text;
    if (stretching) return words.stretch([range], Number(along), by)[0];
    return along ? words.word(range, by) : words.sentence(range, by);
  }

  pick(range) {
    this.picking = Boolean(range);
    this.text.select(range);
    this.say(range ? "Arrows move the selection, and Shift stretches it. The same key marks it." : "");
    if (range) this.text.scrollTo(range);
  }

  // With nothing selected: start from the label's key words, else from the rules' evidence, else from the top.
  markOrPick() {
    const { row } = this.cursor;
    if (!row) return;
    if (this.selected) return this.mark(row, this.selected);
    const evidence = this.cursor.marksOf(row)[0];
    const start = evidence ? this.text.offsetOf(evidence, 0) : 0;
    this.pick(this.shownOn(row)[0]?.range ?? this.text.words.word([start, start], 1));
  }

  // Pressing on a label's name must not take the selection, nor a chip's button the focus.
  onPress(event) {
    const { target } = event;
    if (target.id === "find") this.hold(this.selected);
    else if (target.closest(".rationales button") || (target.matches(".title") && (this.selected || this.held))) event.preventDefault();
  }

  // Returns whether the click marked words.
  onClick({ target }) {
    const [row, { rationale }] = [target.closest(".label"), target.closest(".rationales button") ?? {}];
    const range = target.matches(".label .title") && (this.held ?? this.selected);
    if (rationale) this.change(row, this.all.filter((it) => it !== rationale));
    else if (range) this.mark(row, range);
    if (row && (rationale || range)) this.cursor.moveTo(row);
    return Boolean(range);
  }

  hold(range) {
    this.held = range;
    this.light("held-words", range ? [range] : []);
  }

  // For a label that was found by typing, if the reader has just said that it is there.
  markHeld(row) {
    if (this.held && (isValue(row) ? statedOn(row) : isAsserted(row))) this.mark(row, this.held);
  }

  // The same words again are taken off, and words that overlap others replace them.
  mark(row, range) {
    if (row.querySelector(".of-number")) return this.warn("A number takes no key words.");
    const option = isValue(row) ? statedOn(row) : "";
    if (isValue(row) && !option) return this.warn("Choose the option first, then mark the words that show it.");
    this.warn("");
    this.pick(null);
    const own = this.all.filter((it) => it.label === row.dataset.key && it.option === option && overlap(it.range, range));
    const had = this.shownOn(row).some((it) => String(it.range) === String(range)) && statedOn(row) !== null;
    const others = this.all.filter((it) => !own.includes(it));
    const sets = !isValue(row) && !isAsserted(row);
    if (sets) this.answers.setByDigit(row, "1");
    this.change(row, had ? others : [...others, { label: row.dataset.key, range, option }], sets ? this.undos.pop() : undefined);
    this.say(had ? "Key words taken off" : `Key words of ${row.getAttribute("aria-label")}`);
  }

  change(row, all, undoMore) {
    const before = this.all;
    this.undos.push(() => {
      this.set(before);
      this.say("");
      undoMore?.();
      return row;
    });
    this.set(all.toSorted((a, b) => a.range[0] - b.range[0]));
  }

  set(all) {
    this.all = all;
    this.field.value = JSON.stringify(all);
    this.draw();
  }

  say(message) {
    this.form.querySelector("#status").textContent = message;
  }

  draw() {
    const shown = this.all.length ? this.cursor.rows.flatMap((row) => this.shownOn(row)) : [];
    // Chips that stay keep the focus, and a click that has begun on one.
    if (shown.length === this.shown?.length && shown.every((it, at) => it === this.shown[at])) return;
    this.shown = shown;
    for (const list of this.form.querySelectorAll(".rationales")) list.remove();
    for (const row of this.cursor.rows) {
      const own = shown.filter(({ label }) => label === row.dataset.key);
      if (!own.length) continue;
      const list = Object.assign(document.createElement("p"), { className: "rationales" });
      list.append("Key words", ...own.map((it) => this.chipOf(it)));
      row.querySelector(":scope > .definition").before(list);
    }
    this.light("key-words", shown.map(({ range }) => range));
  }

  chipOf(rationale) {
    const words = this.text.words.of([rationale.range]);
    const chip = Object.assign(document.createElement("button"), { type: "button", title: "Take these words off", rationale });
    chip.append(Object.assign(document.createElement("q"), { textContent: words }));
    chip.ariaLabel = `Take off the key words “${words}”`;
    return chip;
  }

  light(name, ranges) {
    CSS.highlights?.set(name, new Highlight(...ranges.map((range) => this.text.locate(range))));
  }
}
