// The reader's answers on one sheet. The server works out what they imply, so that the rule exists once.

import { post } from "./requests.js";

const optionsOf = (row) => [...row.querySelectorAll("[type=radio]")];
export const statedOn = (row) => row.querySelector("input:checked")?.value ?? null;
// It gives a value, such as a side, where other rows say whether something is there.
export const isValue = (row) => row.classList.contains("value");

export class Answers {
  // `undos` takes a function for each change, which takes it back and returns its row.
  constructor(form, undos) {
    this.form = form;
    this.rows = [...form.querySelectorAll(".label")];
    this.notice = form.querySelector("#contradictions");
    this.undos = undos;
    this.first = this.last = this.states;
    this.asked = 0;
    // Told of each drawing.
    this.watchers = [];
    this.draw();
  }

  get states() {
    return Object.fromEntries(this.rows.map((row) => [row.dataset.key, statedOn(row)]));
  }

  get touched() {
    return JSON.stringify(this.states) !== JSON.stringify(this.first);
  }

  get contradictions() {
    return this.notice.hidden ? "" : this.notice.textContent;
  }

  // The last option of a row is the one that says nothing. It also stands in for "unmentioned".
  setByDigit(row, digit) {
    const clears = digit === "0" || (digit === "4" && !isValue(row));
    const option = row.querySelector(`input:has(+ [data-digit="${digit}"])`) ?? (clears && optionsOf(row).at(-1));
    if (option) this.set(row, option);
  }

  cycle(row, by) {
    // A number's own option is one only once something has been typed.
    const options = optionsOf(row).filter((input) => !input.hidden || input.value);
    this.set(row, options.at((options.findIndex((input) => input.checked) + by) % options.length));
  }

  set(row, option) {
    option.checked = true;
    const parent = this.rows.find((other) => other.dataset.key === row.dataset.parent);
    if (isValue(row) && option.value && parent && statedOn(parent) === null) optionsOf(parent)[0].checked = true;
    // A value would make its parent present again.
    if (option.value !== "present") {
      for (const child of this.rows.filter((other) => other.dataset.parent === row.dataset.key)) {
        if (isValue(child)) optionsOf(child).at(-1).checked = true;
      }
    }
    row.dataset.state = option.value;
    row.classList.remove("implied", "folded");
    this.remember(row);
    this.changed();
  }

  remember(row) {
    const before = this.last;
    this.undos.push(() => {
      this.check(before);
      return row;
    });
  }

  restore(states) {
    this.remember(null);
    this.check(states);
  }

  check(states) {
    for (const row of this.rows.filter((row) => row.dataset.key in states)) {
      const [state, own] = [states[row.dataset.key], row.querySelector(".own")];
      if (own && state && !optionsOf(row).some(({ value }) => value === state)) own.value = state;
      for (const input of optionsOf(row)) input.checked = input.value === state;
    }
    this.changed();
  }

  changed() {
    this.last = this.states;
    this.draw();
    const question = ++this.asked;
    // If this fails, the save is still checked for contradictions.
    post(this.form.dataset.impliedUrl, this.form).then(
      (answer) => question === this.asked && this.show(JSON.parse(answer)),
      () => {},
    );
  }

  show({ labels, contradictions }) {
    for (const row of this.rows) {
      const state = labels[row.dataset.key] ?? "";
      row.dataset.state = state;
      row.classList.toggle("implied", !isValue(row) && state !== "" && state !== statedOn(row));
      row.classList.toggle("clashing", contradictions.some(({ key }) => key === row.dataset.key));
    }
    this.notice.hidden = contradictions.length === 0;
    this.notice.textContent = contradictions.map(({ message }) => message).join(" ");
    this.draw();
  }

  draw() {
    const byKey = new Map(this.rows.map((row) => [row.dataset.key, row]));
    for (const row of this.rows) {
      const options = optionsOf(row);
      const parent = byKey.get(row.dataset.parent);
      row.querySelector(".outcome b").textContent = row.dataset.state;
      for (const input of options) input.parentElement.classList.toggle("follows", input.value === row.dataset.state);
      if (isValue(row) && parent) {
        const asked = parent.dataset.state === "present" || !options.at(-1).checked;
        row.classList.toggle("unasked", !asked);
        if (asked) row.classList.remove("folded");
      }
      if (!options.at(-1).checked || ["present", "uncertain"].includes(row.dataset.state)) row.classList.remove("folded");
      // A parent comes before its children, so it has been drawn. A folded one indents nothing.
      const depth = (name, step) => (parent ? Number(parent.style.getPropertyValue(name)) + step : 0);
      row.style.setProperty("--tree-depth", depth("--tree-depth", 1));
      row.style.setProperty("--shown-depth", depth("--shown-depth", parent?.matches(".folded") ? 0 : 1));
    }
    for (const watcher of this.watchers) watcher();
  }
}
