// Finding a label by typing a part of its title, or of one of its terms.

const LETTERS = { ø: "o", æ: "ae", œ: "oe", ß: "ss", ς: "σ" };
const SHORTEST_STEM = 4;
const LONGEST_ENDING = 4;

// Without case or accents, and in one of the language's spellings. A term's * is kept.
function wordsOf(text, spellings) {
  let folded = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  for (const [typed, plain] of [...Object.entries(LETTERS), ...Object.entries(spellings)]) folded = folded.replaceAll(typed, plain);
  return folded.match(/[\p{L}\p{N}*]+/gu) ?? [];
}

// How a typed word may stand for a known one.
const bare = (known) => known.replaceAll("*", "");
const is = (typed, known) => typed === bare(known);
const starts = (typed, known) => bare(known).startsWith(typed);
const isIn = (typed, known) => known.includes(typed);

function isFormOf(typed, known) {
  const word = bare(known);
  const stem = word.slice(0, Math.max(SHORTEST_STEM, word.length - 2));
  const at = known.startsWith("*") ? typed.indexOf(stem) : 0;
  // A digit after a word is the state to give it.
  if (at < 0 || /\d$/.test(typed) || !typed.startsWith(stem, at)) return false;
  const ending = typed.length - at - word.length;
  return known.endsWith("*") ? typed.startsWith(word, at) : ending <= (word.length < SHORTEST_STEM ? 1 : LONGEST_ENDING);
}

// Lower is better, and -1 is no match. Whole words come before their starts, and those before their insides.
function rank({ title, key, terms, termWords }, typed) {
  const all = (fits, ...lists) => typed.every((part) => lists.flat().some((known) => fits(part, known)));
  return [
    title.join(" ") === typed.join(" "),
    all(is, title),
    typed.length === 1 && all(is, terms),
    title.join(" ").startsWith(typed.join(" ")),
    all(starts, title),
    all(is, title, key, termWords),
    all(starts, title, key, termWords),
    typed.length === title.length && all(isFormOf, title),
    all(isFormOf, title),
    typed.length === 1 && all(isFormOf, terms),
    all((part, known) => starts(part, known) || isFormOf(part, known), title, key, termWords),
    all(isIn, title),
    all(isIn, title, termWords),
  ].indexOf(true);
}

export class Finder {
  constructor(form, cursor) {
    this.form = form;
    this.cursor = cursor;
    this.input = form.querySelector("#find");
    this.input.addEventListener("input", () => this.filter());
  }

  wordsOf(text) {
    return wordsOf(text, JSON.parse(this.input.dataset.spellings));
  }

  namesOf(row) {
    const { key, terms, termWords } = row.dataset;
    const names = { title: row.getAttribute("aria-label"), key: key.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " "), terms, termWords };
    return Object.fromEntries(Object.entries(names).map(([kind, text]) => [kind, this.wordsOf(text)]));
  }

  matches(text) {
    const typed = this.wordsOf(text.replaceAll("*", " "));
    this.names ??= this.cursor.rows.map((row) => this.namesOf(row));
    const ranked = this.cursor.rows.map((row, at) => ({ row, rank: rank(this.names[at], typed) }));
    const asked = ranked.filter(({ row, rank }) => rank >= 0 && !row.matches(".unasked"));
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
