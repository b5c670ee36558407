// The reading room: ties keys and clicks to the sheet that htmx has put on the page.

import { causeOf } from "../page.js";
import { Answers } from "./answers.js";
import { Cursor } from "./cursor.js";
import { Finder } from "./finder.js";
import { actionOf, digitOf } from "./keys.js";
import { openNote, openTerm } from "./notes.js";

const room = document.getElementById("room");
const button = (action) => room.querySelector(`[data-action="${action}"]:not([hidden])`);
// Unsaved answers by question, for a reader who goes back or skips and then returns.
const drafts = new Map();
let form, cursor, answers, entities, finder, undos, shownAt, hiddenAt, Entities;
let busy = false;

const touched = () => answers.touched || entities?.marks.touched;

async function enter() {
  form = room.querySelector(".sheet");
  history.replaceState(null, "", room.querySelector("[data-address]").dataset.address);
  entities = null;
  if (!form) return;
  undos = [];
  cursor = new Cursor(form);
  answers = new Answers(form, undos);
  finder = new Finder(form, cursor);
  if (form.elements.spans) {
    const sheet = form;
    Entities ??= await loadEntities();
    if (form !== sheet) return;
    // Asking what the labels imply also keeps the reader's hold on the report.
    entities = new Entities(form, undos, { warn, isBusy: () => busy, changed: () => answers.changed() });
  }
  const draft = drafts.get(form.dataset.question);
  if (draft?.labels) answers.restore(draft.labels);
  if (draft?.entities) entities.marks.change(draft.entities);
  drafts.delete(form.dataset.question);
  cursor.start();
  entities?.start();
  shownAt = hiddenAt = performance.now();
}

// Only a project with entities pays for their code.
async function loadEntities() {
  try {
    return (await import("./entities/entities.js")).Entities;
  } catch (cause) {
    warn("The entities could not be shown. Check the connection, then reload the page.");
    throw cause;
  }
}

function warn(message) {
  const alert = room.querySelector("#alert");
  alert.textContent = message;
  alert.hidden = !message;
}

async function save({ nothingMentioned = false } = {}) {
  // Suggestions that are not drawn yet must not be saved unseen.
  if (form.elements.spans && !entities) return;
  const seen = answers.contradictions;
  entities?.marks.goToDispute();
  busy = true;
  if (answers.rows.length) await answers.settled;
  busy = false;
  // A quick hand must not get past a contradiction that has not been on screen.
  if (answers.contradictions && answers.contradictions !== seen) return;
  form.elements.seconds.value = ((performance.now() - shownAt) / 1000).toFixed(1);
  form.elements.nothing_mentioned.value = nothingMentioned ? "true" : "";
  htmx.trigger(form, "save");
}

function scrollReport(pages) {
  const report = form.querySelector(".report");
  report.scrollBy(0, pages * report.clientHeight * 0.85);
}

const actions = {
  save,
  nothing() {
    if (touched()) warn(`You have marked ${answers.touched ? "labels" : "entities"}. Press Enter to save them, or undo them first.`);
    else save({ nothingMentioned: true });
  },
  replace() {
    form.elements.revision.value = button("replace").value;
    save({ nothingMentioned: true });
  },
  down: () => cursor.step(1),
  up: () => cursor.step(-1),
  left: () => cursor.row && answers.cycle(cursor.row, -1),
  right: () => cursor.row && answers.cycle(cursor.row, 1),
  pageDown: () => scrollReport(1),
  pageUp: () => scrollReport(-1),
  undo() {
    const row = undos.pop()?.();
    if (row) cursor.moveTo(row);
  },
  find: () => finder.input.focus(),
  define: () => room.classList.toggle("defining"),
  more() {
    form.querySelector(".rows").classList.toggle("unfolded");
    if (!cursor.visible.includes(cursor.row)) cursor.start();
  },
  flag: () => openNote(document.getElementById("flag-dialog"), form),
  term: () => openTerm(form, cursor),
  help() {
    document.getElementById("entity-help").innerHTML = form.querySelector("#entity-keys")?.innerHTML ?? "";
    document.getElementById("help-dialog").showModal();
  },
};
const MOVES = ["down", "up", "left", "right", "pageDown", "pageUp", "find"];

function onKey(event) {
  const action = actionOf(event);
  const digit = digitOf(event);
  if (["Enter", " "].includes(event.key) && event.target.closest("a, button")) return false;
  if (entities?.onKey(event)) return true;
  if (action) {
    // Every other action has a button, which is there only when the action applies.
    if (form && MOVES.includes(action)) actions[action]();
    // A key that is held down must not clear the queue.
    else if (!event.repeat) button(action)?.click();
  } else if (digit && form && cursor.row) {
    answers.setByDigit(cursor.row, digit);
  }
  return Boolean(action || digit);
}

function onKeyInFinder(event) {
  const typed = finder.input.value;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  // A digit sets a state, unless it is a letter on this keyboard or carries on a label's title.
  const spells = /^\p{L}$/u.test(event.key) || (/^\d$/.test(event.key) && finder.matches(typed + event.key).length);
  const digit = typed && !spells ? digitOf(event) : undefined;
  const row = cursor.row;
  if (step) cursor.step(step, { focus: false });
  else if (event.key === "Escape") finder.close();
  else if (event.key !== "Enter" && !digit) return false;
  else if (row) {
    if (digit || (typed && row.dataset.kind !== "choice")) answers.setByDigit(row, digit ?? "1");
    finder.close();
  }
  return true;
}

document.addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]")) return;
  if (busy) return void ((actionOf(event) || digitOf(event)) && event.preventDefault());
  if (event.target.id === "find" ? onKeyInFinder(event) : onKey(event)) event.preventDefault();
});

document.addEventListener("click", (event) => {
  event.target.closest("[data-close]")?.closest("dialog").close();
  if (!form?.contains(event.target) || busy) return;
  const action = event.target.closest("[data-action]")?.dataset.action;
  // The second half of a double click would land on the next report's button.
  if (action === "save" || action === "nothing" ? event.detail < 2 : action) {
    (cursor.row ?? form.querySelector(".report")).focus({ preventScroll: true });
    actions[action]?.();
  }
  const row = cursor.rowOf(event.target);
  if (row && getSelection().isCollapsed) cursor.moveTo(row);
});

room.addEventListener("change", ({ target }) => {
  if (target.type !== "radio") return;
  answers.set(target.closest(".label"), target);
  if (finder.input.value) finder.close();
});
room.addEventListener("mouseover", ({ target }) => form && cursor.light(cursor.rowOf(target) ?? cursor.row));
room.addEventListener("submit", (event) => event.preventDefault());

room.addEventListener("htmx:beforeRequest", () => (busy = true));
room.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.shouldSwap || !form) return;
  if (detail.requestConfig.elt !== form && touched()) {
    drafts.set(form.dataset.question, { labels: answers.touched && answers.states, entities: entities?.marks.touched && entities.marks.all });
  }
  // htmx would send a clean-up event to each of these hundreds of elements.
  form.querySelector(".rows").remove();
});
room.addEventListener("htmx:afterSwap", () => {
  busy = false;
  enter();
});
room.addEventListener("htmx:afterRequest", ({ detail: { successful, xhr }, target }) => {
  busy = false;
  if (successful) return;
  const conflict = xhr.status === 409 && JSON.parse(xhr.responseText);
  if (conflict) Object.assign(form.querySelector("[data-action=replace]"), { hidden: false, value: conflict.revision });
  const cause = conflict ? conflict.message : causeOf(xhr);
  warn(target === form ? `Not saved. ${cause}${xhr.status === 422 ? "" : " Your answers are still here."}` : cause);
});

// Time in another tab is not reading time.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) hiddenAt = performance.now();
  else shownAt += performance.now() - hiddenAt;
});
addEventListener("beforeunload", (event) => (drafts.size || (form && touched())) && event.preventDefault());

enter();
