// The dialog that gives an entity its code: ranked candidates first, and a search as the reader types.

import { post } from "../requests.js";

let warmed = false;

export class CodePicker {
  constructor(dialog, marks, words) {
    Object.assign(this, { dialog, marks, words, asked: 0 });
    this.form = dialog.querySelector("form");
    this.fields = this.form.elements;
    this.list = dialog.querySelector("#codes");
    this.fields.query.addEventListener("input", () => this.search());
    this.fields.query.addEventListener("keydown", (event) => {
      // A closed dialog keeps the focus for a moment, and must not take the next keys.
      if (!dialog.open || !this.onKey(event)) return;
      event.preventDefault();
      // The Enter that closes it must not go on to save the sheet.
      event.stopPropagation();
    });
    dialog.addEventListener("click", ({ target, shiftKey }) => {
      const option = target.closest("[role=option]");
      if (option) this.point(option);
      const action = option ? (shiftKey ? "add" : "choose") : target.closest("button")?.value;
      if (action) this.finish(action);
    });
  }

  // The server reads a terminology at its first search, which had better not be the reader's.
  warm(label) {
    if (warmed) return;
    warmed = true;
    this.fields.label.value = this.fields.words.value = label;
    post(this.form.action, this.form).catch(() => (warmed = false));
  }

  // `afterwards` follows a choice.
  open(afterwards) {
    this.afterwards = afterwards;
    const { label, ranges, code, candidates = [] } = this.marks.current;
    this.fields.label.value = label;
    this.fields.words.value = this.dialog.querySelector("q").textContent = this.words.of(ranges, " ");
    this.fields.own.value = [code, ...candidates].filter(Boolean).join("\n");
    this.fields.query.value = "";
    for (const button of this.dialog.querySelectorAll("[value=add], [value=clear]")) button.hidden = !code;
    this.show([], "Searching…");
    this.search();
    this.dialog.showModal();
  }

  search() {
    const question = ++this.asked;
    this.settled = post(this.form.action, this.form).then(
      (answer) => question === this.asked && this.show(JSON.parse(answer).codes, "No code matches. Try other words, or the start of a code."),
      (cause) => question === this.asked && this.show([], cause),
    );
  }

  show(codes, ifNone) {
    const options = codes.map(({ code, title }, number) => {
      const option = Object.assign(document.createElement("li"), { id: `code-${number}`, role: "option", choice: { code, title } });
      option.append(Object.assign(document.createElement("code"), { textContent: code }), " ", title || "Not in the terminology");
      return option;
    });
    this.list.replaceChildren(...options);
    this.dialog.querySelector("[role=status]").textContent = codes.length ? "" : ifNone;
    this.point(options[0]);
  }

  point(option) {
    this.option = option;
    for (const other of this.list.children) other.ariaSelected = other === option;
    this.fields.query.setAttribute("aria-activedescendant", option?.id ?? "");
    option?.scrollIntoView({ block: "nearest" });
  }

  onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const options = [...this.list.children];
    if (step) this.point(options.at((options.indexOf(this.option) + step) % options.length));
    if (event.key !== "Enter") return Boolean(step);
    // A quick hand gets the first match of all that it typed, not of the letters before.
    const { asked } = this;
    if (!event.repeat) this.settled.then(() => asked === this.asked && this.dialog.open && this.finish(event.shiftKey ? "add" : "choose"));
    return true;
  }

  finish(action) {
    const choice = action === "clear" ? { code: undefined, title: "" } : this.option?.choice;
    if (!choice) return;
    this.dialog.close();
    if (action === "add" && this.marks.current.code) this.marks.add({ ...this.marks.current, ...choice });
    else this.marks.edit(choice, (entity) => !entity.code && this.readsAsCurrent(entity));
    if (action === "choose") this.afterwards?.();
  }

  readsAsCurrent({ label, ranges }) {
    const { current } = this.marks;
    return label === current.label && this.words.of(ranges).toLowerCase() === this.words.of(current.ranges).toLowerCase();
  }
}
