// A sheet's findings, kept in step with their labels. Those of a label that is not there wait unseen.

import { statedOn } from "../answers.js";
import { create } from "./edits.js";

const ASSERTED = ["present", "uncertain"];
const stateOf = (row) => (row.matches(".implied") ? row.dataset.state : statedOn(row));
const said = (findings) => JSON.stringify(findings.map(({ label, state, ranges, details, sides }) => [label, state, ranges, details, sides]));

export class FindingList {
  // `undone` gets the finding that an undo has brought back, or its label's key.
  constructor(input, answers, undos, undone) {
    Object.assign(this, { input, answers, undos, undone });
    this.labels = new Map(answers.rows.map((row) => [row.dataset.key, row]));
    this.first = this.all = JSON.parse(input.value).map(create);
    this.blanks = new Map();
  }

  // In what would be saved.
  get touched() {
    const saved = [...this.labels].filter(([, row]) => [...ASSERTED, null].includes(stateOf(row)));
    const [now, then] = [this.all, this.first].map((findings) => said(saved.flatMap(([label]) => findings.filter((it) => it.label === label))));
    return now !== then;
  }

  // A label that is there always has a row, unless one under it tells why. An undecided one shows its disputes.
  shown(label) {
    const state = stateOf(this.labels.get(label));
    const own = this.all.filter((it) => it.label === label);
    if (!ASSERTED.includes(state)) return state === null ? own : [];
    const isExplained = this.statesUnder(label).includes(state);
    if (!own.length) return isExplained ? [] : [{ ...this.blank(label), state }];
    const keepsOwn = state === "present" && (isExplained || own.some((it) => it.sides || it.state === state));
    return keepsOwn ? own : own.map((it) => ({ ...it, state }));
  }

  blank(label) {
    if (!this.blanks.has(label)) this.blanks.set(label, create({ label }));
    return this.blanks.get(label);
  }

  isBlank({ id }) {
    return !this.all.some((it) => it.id === id);
  }

  childrenOf(label) {
    return [...this.labels.values()].filter((row) => row.dataset.parent === label);
  }

  // Of the findings of the labels under it.
  statesUnder(label) {
    return this.childrenOf(label).flatMap((row) => [...("detailed" in row.dataset ? [stateOf(row)] : []), ...this.statesUnder(row.dataset.key)]);
  }

  // Puts `replacements` in place of the shown findings whose ids are its keys, and `added` after them.
  change(label, replacements, { added = [], emptyAs } = {}) {
    const shown = this.shown(label);
    const own = [...shown.flatMap((it) => replacements[it.id] ?? it), ...added];
    const row = this.labels.get(label);
    const options = [...row.querySelectorAll("[type=radio]")];
    const states = own.filter((it) => !it.sides).map((it) => it.state);
    const state = own.length ? ASSERTED.find((it) => states.includes(it)) : emptyAs ?? options.at(-1).value;
    const option = options.find(({ value }) => value === state) ?? (!own.length && options.at(-1));
    // The last row goes with its label, and so comes back with it.
    const waits = !own.length && !shown[0].sides && !this.childrenOf(label).some((child) => ASSERTED.includes(stateOf(child)));
    const [before, steps] = [this.all, this.undos.length];
    if (!waits) this.all = [...before.filter((it) => it.label !== label), ...own];
    this.blanks.delete(label);
    if (option && !option.checked) this.answers.set(row, option);
    else this.answers.changed();
    const [undoLabel] = this.undos.splice(steps);
    this.undos.push(() => {
      this.all = before;
      if (undoLabel) undoLabel();
      else this.answers.changed();
      this.undone(label, shown.find((it) => it.id in replacements));
    });
  }

  restore(findings) {
    this.undos.push(() => {
      this.all = this.first;
      this.answers.changed();
    });
    this.all = findings;
    this.answers.changed();
  }

  // The server drops those whose label is not there, and adds what a blank row stands for.
  write() {
    const sent = ({ label, state, ranges, details, evidence, sides }) => ({ label, state, ranges, details, evidence, sides });
    this.input.value = JSON.stringify(this.all.map(sent));
  }
}
