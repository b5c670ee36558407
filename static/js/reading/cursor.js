// The label that keys act on, lit together with its evidence.

export class Cursor {
  constructor(form) {
    this.rows = [...form.querySelectorAll(".label")];
    this.marks = [...form.querySelectorAll("mark")];
    this.row = null;
    // Told of each move, if set.
    this.moved = null;
  }

  get visible() {
    return this.rows.filter((row) => row.offsetParent !== null);
  }

  // Where model and rules disagree, else on a doubt, else on the first label that has evidence.
  start() {
    const rows = this.visible;
    const doubts = rows.filter((row) => row.matches(".doubtful"));
    const disputed = doubts.find((row) => row.querySelector(".opinions"));
    this.moveTo(disputed ?? doubts[0] ?? rows.find((row) => this.marksOf(row).length) ?? rows[0]);
  }

  moveTo(row, { focus = true } = {}) {
    this.row?.classList.remove("cursor");
    this.row = row ?? null;
    this.light(this.row);
    this.moved?.();
    if (!row) return;
    row.classList.add("cursor");
    if (focus) row.focus({ preventScroll: true });
    row.scrollIntoView({ block: "nearest" });
    this.marksOf(row)[0]?.scrollIntoView({ block: "nearest" });
  }

  step(by, options) {
    const rows = this.visible;
    this.moveTo(rows.at((rows.indexOf(this.row) + by) % rows.length), options);
  }

  marksOf(row) {
    return this.marks.filter((mark) => mark.dataset.labels.split(" ").includes(row.dataset.key));
  }

  rowOf(element) {
    const key = element.closest("mark")?.dataset.labels.split(" ")[0];
    return element.closest(".label") ?? this.rows.find((row) => row.dataset.key === key);
  }

  light(row) {
    const lit = new Set(row ? [row, ...this.marksOf(row)] : []);
    for (const element of [...this.rows, ...this.marks]) element.classList.toggle("lit", lit.has(element));
  }
}
