// Marking and linking entities: ties keys and buttons to the sheet's entities and the selected words.

import { digitOf, letterOf } from "../keys.js";
import { CodePicker } from "./codes.js";
import { Drawing } from "./drawing.js";
import { listedIn } from "./elements.js";
import { allows, Linker } from "./linker.js";
import { List } from "./list.js";
import { Marks } from "./marks.js";
import { watchPointer } from "./pointer.js";
import { ReportText } from "../text.js";

const EDITS = {
  a: "accept", x: "remove", delete: "remove", backspace: "remove", c: "code", "=": "resize", "+": "piece",
  n: "next", p: "previous", w: "word", ".": "state",
};
const STATES = ["present", "absent", "uncertain"];
const REPEATING = ["next", "previous", "word"];
// Whether an arrow lies along the line, and its direction.
const ARROWS = { arrowleft: [true, -1], arrowright: [true, 1], arrowup: [false, -1], arrowdown: [false, 1] };
const WITHOUT_LABELS = { j: "next", k: "previous" };

export class Entities {
  constructor(form, undos, { warn, changed }) {
    this.warn = warn;
    this.panel = form.querySelector(".entities");
    this.panel.hidden = false;
    form.querySelector(".report").classList.toggle("linkable", "relations" in form.elements);
    this.hasLabels = form.querySelector(".label") !== null;
    this.types = listedIn(this.panel, "type");
    const relations = listedIn(this.panel, "relation");
    this.text = new ReportText(form.querySelector(".report .report-text"));
    this.drawing = new Drawing(this.text, this.types, relations);
    this.list = new List(this.panel, this.text.words, this.types, relations);
    this.marks = new Marks(form.elements, undos, { show: () => this.moved(), changed, allows: allows(relations) });
    const bar = this.panel.querySelector(".linker");
    this.linker = bar && new Linker(bar, this.marks, { relations, types: this.types, words: this.text.words, warn, show: () => this.show() });
    this.picker = new CodePicker(document.getElementById("code-dialog"), this.marks, this.text.words);
    watchPointer(form.querySelector(".report"), this.text, this.marks, this.linker);
    // A button must take neither the selection nor the focus, or Enter would press it again.
    this.panel.addEventListener("mousedown", (event) => event.target.closest("button, li") && event.preventDefault());
    this.panel.addEventListener("click", (event) => this.onClick(event));
  }

  start() {
    this.show({ scroll: this.marks.chosen?.status === "disputed" });
    const coded = [...this.types.keys()].find((label) => this.isCoded(label));
    if (coded) this.picker.warm(coded);
    this.panel.querySelector("[data-edit=code]").hidden = !coded;
  }

  // Going elsewhere, or any change, ends the choice of a partner.
  moved() {
    if (this.linker?.isOpen) this.linker.close();
    else this.show();
  }

  show({ scroll = true } = {}) {
    const { entities, links, current, chosen } = this.marks;
    this.drawing.draw({ entities, links, current, chosen, proposal: this.linker?.proposal });
    this.list.draw(this.marks);
    for (const button of this.panel.querySelectorAll("[data-edit]")) button.disabled = !current;
    if (!scroll) return;
    this.list.row?.scrollIntoView({ block: "nearest" });
    this.drawing.lit[0]?.scrollIntoView({ block: "nearest" });
  }

  isCoded(label) {
    return "coded" in this.types.get(label);
  }

  onClick({ target }) {
    const { type, edit } = target.closest("button")?.dataset ?? {};
    if (type) this.giveType(type);
    else if (edit) this.perform(edit);
    else if (target.closest("li")) {
      this.marks.goTo(target.closest("li").mark);
      if (target.closest(".coding")) this.perform("code");
    }
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    const letter = letterOf(event);
    if (letter in ARROWS) return this.onArrow(...ARROWS[letter], event.shiftKey);
    if (letter === "escape") this.text.select(null);
    const { edit, type } = this.meaningOf(event);
    if (edit && (!event.repeat || REPEATING.includes(edit))) this.perform(edit);
    else if (type && !edit && !event.repeat) this.giveType(type);
    return Boolean(edit || type);
  }

  meaningOf(event) {
    const letter = letterOf(event);
    const press = digitOf(event) ?? (event.shiftKey ? `shift ${letter}` : letter);
    return {
      edit: (this.linker && press === "l" ? "link" : EDITS[letter]) ?? (this.hasLabels ? undefined : WITHOUT_LABELS[letter]),
      type: [...this.types.values()].find((it) => it.press === press)?.type,
    };
  }

  takes(event) {
    return Object.values(this.meaningOf(event)).some(Boolean);
  }

  // Without Shift or a selection, the arrows are the labels'.
  onArrow(along, by, stretching) {
    const { text, marks } = this;
    const selected = text.selected;
    if (stretching && selected) this.select(text.words.stretch([selected], Number(along), by)[0]);
    else if (stretching && marks.current) marks.resize(text.words.join(text.words.stretch(marks.current.ranges, Number(along), by)));
    else if (selected && !along) this.select(text.words.sentence(selected, by));
    else if (!selected && this.hasLabels) return false;
    else if (along) this.selectWord(by);
    else marks.step(by);
    return true;
  }

  select(range) {
    if (!range) return;
    this.text.select(range);
    this.text.reveal(range);
  }

  selectWord(by) {
    const { words, selected } = this.text;
    const from = selected ?? this.marks.current?.ranges.at(by > 0 ? -1 : 0) ?? [0, 0];
    this.select(words.word(from, by) ?? words.snap(from));
  }

  takeSelection() {
    const range = this.text.selected;
    this.text.select(null);
    return range;
  }

  giveType(label) {
    const { marks } = this;
    const range = this.takeSelection();
    if (!range && !marks.current) return this.warn("Select words first, then press their type’s key.");
    this.warn("");
    if (range) marks.mark(label, range);
    else if (label === marks.current.label) marks.edit({});
    else this.retype(label);
    if (this.isCoded(label) && !marks.current.code) this.picker.open();
  }

  // A code belongs to its type's terminology, and a link joins only certain types.
  retype(label) {
    const { current, links } = this.marks;
    this.marks.edit({ label, code: undefined, title: "", candidates: [] });
    const unlinked = links.length - this.marks.links.length;
    const lost = [current.code && `its code ${current.code}`, unlinked && (unlinked > 1 ? `${unlinked} links` : "a link")].filter(Boolean);
    if (lost.length) this.warn(`“${this.text.words.of(current.ranges)}” has a new type, and so has lost ${lost.join(" and ")}. Undo brings ${lost[1] ? "all" : "both"} back.`);
  }

  perform(edit) {
    const { marks, text } = this;
    this.warn("");
    if (edit === "word") return this.selectWord(1);
    if (!marks.current) return;
    const range = this.takeSelection();
    if (edit === "next" || edit === "previous") marks.step(edit === "next" ? 1 : -1);
    else if (edit === "accept" || edit === "remove") marks[edit]();
    else if (edit === "code") this.openCodes();
    else if (edit === "state") marks.editWithTwins({ state: STATES[(STATES.indexOf(marks.current.state) + 1) % STATES.length] });
    else if (edit === "link") this.linker.open();
    else if (!range) this.warn("Select the words first.");
    else if (edit === "piece") marks.resize(text.words.join([range, ...marks.current.ranges]));
    else this.resizeTo(range);
  }

  // The selection says which entity is meant, unless it touches the current one or none.
  resizeTo(range) {
    const touched = this.marks.touching(range);
    if (touched.length && !touched.includes(this.marks.current)) this.marks.goTo(touched.at(-1));
    this.marks.resize([range]);
  }

  // Goes through the entities that lack a code, so that each takes two keys.
  openCodes() {
    const { marks } = this;
    const { label, code } = marks.current;
    if (code) return this.picker.open();
    if (!this.isCoded(label) && !this.goToUncoded()) return this.warn(`The type “${this.types.get(label).title}” takes no codes.`);
    this.picker.open(() => this.goToUncoded());
  }

  goToUncoded() {
    const { entities, current } = this.marks;
    const next = [...entities.slice(entities.indexOf(current)), ...entities].find(({ label, code }) => this.isCoded(label) && !code);
    if (next) this.marks.goTo(next);
    return next;
  }
}
