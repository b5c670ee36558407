// Finding a label by typing a part of its title, or of one of its terms.

const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const wordsOf = (text) => fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];

// Lower is better: the whole title, its start, the starts of its words, anywhere in it, a term. Null is no match.
function rank(row, typed) {
  const title = wordsOf(row.getAttribute("aria-label"));
  const words = [...title, ...wordsOf(row.dataset.key)];
  const within = (known) => typed.every((part) => known.some((word) => word.includes(part)));
  if (title.join(" ") === typed.join(" ")) return 0;
  if (title.join(" ").startsWith(typed.join(" "))) return 1;
  if (typed.every((part) => words.some((word) => word.startsWith(part)))) return 2;
  if (within(words)) return 3;
  return within(wordsOf(row.dataset.terms)) ? 4 : null;
}

export class Finder {
  constructor(form, cursor) {
    this.form = form;
    this.cursor = cursor;
    this.input = form.querySelector("#find");
    this.input.addEventListener("input", () => this.filter());
  }

  matches(text) {
    const typed = wordsOf(text);
    const ranked = this.cursor.rows.map((row) => ({ row, rank: rank(row, typed) }));
    const asked = ranked.filter(({ row, rank }) => rank !== null && !row.matches(".unasked"));
    // Among equals a leaf wins: marking it marks its parents too.
    const isParent = ({ row }) => this.cursor.rows.some((other) => other.dataset.parent === row.dataset.key);
    return asked.sort((a, b) => a.rank - b.rank || isParent(a) - isParent(b)).map(({ row }) => row);
  }

  filter() {
    const searching = this.input.value.trim() !== "";
    const found = searching ? this.matches(this.input.value) : [];
    this.form.querySelector(".rows").classList.toggle("finding", searching);
    this.form.querySelector("#no-match").hidden = !searching || found.length > 0;
    for (const row of this.cursor.rows) row.classList.toggle("found", found.includes(row));
    if (searching) this.cursor.moveTo(found[0], { focus: false });
  }

  // Leaves the marked labels and the one that was found, so that the answers can be checked at a glance.
  close() {
    const row = this.cursor.row;
    row?.classList.remove("folded");
    if (this.input.value) this.form.querySelector(".rows").classList.remove("unfolded");
    this.input.value = "";
    this.input.blur();
    this.filter();
    this.cursor.moveTo(row ?? this.cursor.visible[0]);
  }
}
