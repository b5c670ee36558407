// The reading room: ties keys and clicks to the sheet that htmx has put on the page.

import { causeOf } from "../page.js";
import { fetchAhead, takeAhead } from "./ahead.js";
import { Answers, isValue } from "./answers.js";
import { Cursor } from "./cursor.js";
import { showEarlier, toggleEarlier } from "./earlier.js";
import { Finder } from "./finder.js";
import { actionOf, digitOf } from "./keys.js";
import { openNote, openTerm } from "./notes.js";
import { Rationales } from "./rationales.js";
import { isStored, Sending } from "./sending.js";

// Nobody reads a report in less, so a save or a skip that is repeated sooner was meant for the one before.
const SHORTEST_LOOK_MS = 400;

const room = document.getElementById("room");
const button = (action) => room.querySelector(`[data-action="${action}"]:not([hidden])`);
// Unsaved answers by question, for a reader who goes back or skips and then returns.
const drafts = new Map();
let form, cursor, answers, entities, measures, rationales, finder, sending, undos, shownAt, hiddenAt, Entities, Measures;
// While a sheet is on its way it takes no input, so that what is on screen is what was sent.
let busy = false;
let editWasIgnored = false;
// The action that brought this sheet, and the one that the reader was last asked to repeat.
let broughtBy, askedAgain;
// A save that was asked for before the sheet's scripts had come.
let earlySave;
// The save of the report before, until its outcome is on the page. There is never more than one.
let behind;

const touched = () => answers.touched || rationales?.touched || entities?.marks.touched || measures?.findings?.list.touched;
const hasMeasures = () => form.querySelector("[name=findings], input.number") !== null;

async function enter() {
  form = room.querySelector(".sheet");
  showAddress();
  if (!behind) fetchAhead(form);
  entities = measures = rationales = askedAgain = earlySave = null;
  shownAt = hiddenAt = performance.now();
  if (!form) return;
  sending = new Sending(form);
  undos = [];
  cursor = new Cursor(form);
  answers = new Answers(form, undos);
  finder = new Finder(form, cursor);
  const sheet = form;
  showEarlier(form);
  if (form.elements.spans) Entities ??= (await load("./entities/entities.js", "entities")).Entities;
  if (form === sheet && hasMeasures()) Measures ??= (await load("./findings/measures.js", "findings")).Measures;
  if (form !== sheet) return;
  // Asking what the labels imply also keeps the reader's hold on the report.
  if (form.elements.spans) entities = new Entities(form, undos, { warn, changed: () => answers.changed() });
  if (hasMeasures()) measures = new Measures(form, { answers, cursor, undos, entities, warn });
  rationales = new Rationales(form, { answers, cursor, undos, entities, warn });
  const draft = drafts.get(form.dataset.question);
  if (draft?.labels) answers.restore(draft.labels);
  if (draft?.entities) entities.marks.change(draft.entities);
  if (draft?.findings) measures.findings.list.restore(draft.findings);
  if (draft?.rationales) rationales.change(null, draft.rationales);
  drafts.delete(form.dataset.question);
  cursor.start();
  measures?.findings?.start();
  entities?.start();
  if (earlySave) save(earlySave);
  else shownAt = hiddenAt = performance.now();
}

function showAddress() {
  const { address } = room.querySelector("[data-address]").dataset;
  if (address !== location.pathname + location.search) history.replaceState(null, "", address);
}

// Only a project with entities or findings pays for their code.
async function load(module, what) {
  try {
    return await import(module);
  } catch (cause) {
    warn(`The ${what} could not be shown. Check the connection, then reload the page.`);
    throw cause;
  }
}

function warn(message) {
  const alert = room.querySelector("#alert");
  alert.textContent = message;
  alert.hidden = !message;
}

const isDoubled = (action) => action === broughtBy && !touched() && performance.now() - shownAt < SHORTEST_LOOK_MS;

async function send(action, doing, request) {
  const [sheet, status] = [form, form.querySelector("#status")];
  [busy, sheet.ariaBusy, status.textContent] = [true, "true", doing];
  warn("");
  const failure = await request();
  [busy, sheet.ariaBusy, status.textContent] = [false, null, ""];
  broughtBy = failure ? null : action;
  if (failure) warn(failure.message);
  return failure;
}

async function save({ nothingMentioned = false } = {}) {
  if (isDoubled("save")) return;
  // The sheet's last part is not there yet, and with it come the checks of entities and findings.
  if (!rationales) {
    earlySave = { nothingMentioned };
    form.querySelector("#status").textContent = "Saving…";
    return;
  }
  entities?.marks.goToDispute();
  form.elements.seconds.value = ((performance.now() - shownAt) / 1000).toFixed(1);
  form.elements.nothing_mentioned.value = nothingMentioned ? "true" : "";
  editWasIgnored = false;
  if (behind && !(await caughtUp())) return;
  const { reportId } = form.querySelector(".report").dataset;
  let detour, catchUp;
  const failure = await send("save", "Saving…", async () => {
    const obstacle = await measures?.obstacle();
    if (obstacle) return obstacle;
    // The server would refuse an untouched blind report.
    const next = (nothingMentioned || touched() || !button("nothing")) && !editWasIgnored && takeAhead();
    if (next) {
      behind = new Promise((resolve) => (catchUp = resolve));
      detour = { stamp: next.stamp, around: (post) => goAhead(next.nodes, reportId, post) };
    }
    return sending.save({ contradictions_seen: answers.contradictions }, detour);
  });
  if (failure?.implied) answers.show(failure.implied);
  if (failure?.revision) Object.assign(form.querySelector("[data-action=replace]"), { hidden: false, value: failure.revision });
  if (detour) {
    behind = null;
    fetchAhead(form);
    catchUp();
  } else if (!failure && editWasIgnored) warn(`${reportId} was saved without the change that you tried during the save. Press B to make it.`);
}

// Waits for the save of the report before. Resolves to whether this sheet is still the one on screen.
async function caughtUp() {
  const sheet = form;
  [busy, sheet.ariaBusy] = [true, "true"];
  await behind;
  [busy, sheet.ariaBusy] = [false, null];
  return form === sheet;
}

// Shows the next report while a save is on its way. Resolves to the save's reply.
async function goAhead(nodes, reportId, post) {
  const putBack = setAside();
  room.append(...nodes);
  htmx.trigger(room, "htmx:afterSwap");
  [busy, broughtBy] = [false, "save"];
  const [status, { question }, since] = [form.querySelector("#status"), form.dataset, performance.now()];
  status.textContent = `Saving ${reportId}…`;
  await painted();
  htmx.process(room);
  const reply = await post();
  if (!isStored(reply)) await putBack();
  else if (status.isConnected) status.textContent = `Saved ${reportId}`;
  else if (form?.dataset.question !== question && (drafts.delete(question) || performance.now() - since > SHORTEST_LOOK_MS)) {
    warn("The report that was just on screen has changed or left your queue, and nothing was saved for it.");
  }
  return reply;
}

// With a moment for the frame to reach the screen. A hidden tab paints nothing.
const painted = () => new Promise((resolve) => [requestAnimationFrame(() => setTimeout(resolve, 5)), setTimeout(resolve, 100)]);

// Takes the sheet off the page, as it is. Returns the function that brings it back.
function setAside() {
  const [nodes, looked] = [[...room.childNodes], performance.now() - shownAt];
  const parts = { form, cursor, answers, entities, measures, rationales, finder, sending, undos };
  room.replaceChildren();
  return async () => {
    const dialog = document.querySelector("dialog[open]");
    if (dialog) await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
    keepDraft();
    ({ form, cursor, answers, entities, measures, rationales, finder, sending, undos } = parts);
    room.replaceChildren(...nodes);
    [busy, earlySave] = [true, null];
    showAddress();
    showEarlier(form);
    answers.draw();
    (cursor.row ?? form.querySelector(".report")).focus({ preventScroll: true });
    // Keys that were meant for the other report must not land on this one.
    await new Promise((resolve) => setTimeout(resolve, SHORTEST_LOOK_MS));
    shownAt = performance.now() - looked;
    hiddenAt = performance.now();
  };
}

function currentDraft() {
  const [marks, findings] = [entities?.marks, measures?.findings?.list];
  return {
    labels: answers.touched && answers.states,
    entities: marks?.touched && marks.all,
    findings: findings?.touched && findings.all,
    rationales: rationales?.touched && rationales.all,
  };
}

const keepDraft = () => touched() && drafts.set(form.dataset.question, currentDraft());

async function leave(action, doing) {
  earlySave = null;
  if (behind && !(await caughtUp())) return undefined;
  // The queue will not bring a saved report back, so a draft of it would be forgotten.
  const revising = form.elements.revision.value !== "0";
  if (revising && touched() && askedAgain !== action) {
    askedAgain = action;
    return warn(`Your changes to this reading are not saved. Press Enter to save them, or ${action === "skip" ? "Skip" : "Back"} again to drop them.`);
  }
  const { item, question } = form.dataset;
  const draft = !revising && touched() && currentDraft();
  await send(action, doing, () => sending.leave(button(action)));
  if (draft && form?.dataset.item !== item) drafts.set(question, draft);
}

function scrollReport(pages) {
  const report = form.querySelector(".report");
  report.scrollBy(0, pages * report.clientHeight * 0.85);
}

const actions = {
  save,
  nothing() {
    if (touched()) warn(`You have marked ${entities?.marks.touched ? "entities" : "labels"}. Press Enter to save them, or undo them first.`);
    else save({ nothingMentioned: true });
  },
  replace() {
    form.elements.revision.value = button("replace").value;
    save({ nothingMentioned: true });
  },
  skip: () => isDoubled("skip") || leave("skip", "Skipping…"),
  back: () => leave("back", "Going back…"),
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
  earlier: () => toggleEarlier(form),
  find() {
    rationales?.hold(rationales.selected);
    finder.input.focus();
  },
  rationale: () => rationales?.markOrPick(),
  define: () => room.classList.toggle("defining"),
  more() {
    form.querySelector(".rows").classList.toggle("unfolded");
    if (!cursor.visible.includes(cursor.row)) cursor.start();
  },
  note: () => openNote(document.getElementById("note-dialog"), form),
  term: () => openTerm(form, cursor),
  help() {
    document.getElementById("entity-help").innerHTML = [...form.querySelectorAll("#finding-keys, #entity-keys")].map((it) => it.innerHTML).join("");
    document.getElementById("help-dialog").showModal();
  },
};
const MOVES = ["down", "up", "left", "right", "pageDown", "pageUp", "find"];
const EDITS = ["left", "right", "undo", "find"];
const LEAVING = ["save", "nothing", "replace", "skip"];

function onKey(event) {
  const action = actionOf(event);
  const digit = digitOf(event);
  if (["Enter", " "].includes(event.key) && event.target.closest("a, button")) return false;
  if (entities?.linker?.onKey(event) || rationales?.onKey(event) || measures?.onKey(event)) return true;
  if (event.target.matches("input.number")) return false;
  if (!(action === "earlier" && event.shiftKey) && entities?.onKey(event)) return true;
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
    if (digit || (typed && !isValue(row))) {
      answers.setByDigit(row, digit ?? "1");
      rationales?.markHeld(row);
    }
    finder.close();
  }
  return true;
}

document.addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]")) return;
  if (busy) {
    editWasIgnored ||= Boolean(digitOf(event)) || EDITS.includes(actionOf(event)) || Boolean(entities?.takes(event) || measures?.takes(event) || rationales?.isOwnKey(event));
    if (actionOf(event) || digitOf(event)) event.preventDefault();
  } else if (event.target.id === "find" ? onKeyInFinder(event) : onKey(event)) event.preventDefault();
});

function ignoreWhileBusy(event) {
  if (!busy) return;
  editWasIgnored ||= event.target.closest(".answers, .handle, [data-action=undo]") !== null;
  event.preventDefault();
  event.stopPropagation();
}
for (const type of ["pointerdown", "click"]) room.addEventListener(type, ignoreWhileBusy, { capture: true });

document.addEventListener("click", (event) => {
  event.target.closest("[data-close]")?.closest("dialog").close();
  if (!form?.contains(event.target)) return;
  const action = event.target.closest("[data-action]")?.dataset.action;
  // The second half of a double click would land on the next report's button.
  if (LEAVING.includes(action) ? event.detail < 2 : action) {
    (cursor.row ?? form.querySelector(".report")).focus({ preventScroll: true });
    actions[action]?.();
  }
  if (rationales?.onClick(event) && finder.input.value) finder.close();
  const row = cursor.rowOf(event.target);
  const isTyping = event.target.matches("input.number");
  if (row && (isTyping || getSelection().isCollapsed)) cursor.moveTo(row, { focus: !isTyping });
  measures?.findings?.onClick(event);
});

room.addEventListener("change", ({ target }) => {
  if (target.type !== "radio") return;
  answers.set(target.closest(".label"), target);
  if (finder.input.value) finder.close();
});
room.addEventListener("mouseover", ({ target }) => form && cursor.light(cursor.rowOf(target) ?? cursor.row));
room.addEventListener("submit", (event) => event.preventDefault());

room.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.shouldSwap || !form) return;
  // A save's reply replaces a report that was fetched ahead, perhaps with the same one.
  if (behind && detail.requestConfig.elt === room) keepDraft();
  // htmx would send a clean-up event to each of these hundreds of elements.
  form.querySelector(".rows").remove();
});
room.addEventListener("htmx:afterSwap", enter);
// A sheet's requests tell of their own failures.
room.addEventListener("htmx:afterRequest", ({ detail }) => form || detail.successful || warn(causeOf(detail.xhr)));

// While words of the report are selected, a label's name offers to take them.
document.addEventListener("selectionchange", () => form?.classList.toggle("selecting", Boolean(rationales?.selected)));

// Time in another tab is not reading time.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) hiddenAt = performance.now();
  else shownAt += performance.now() - hiddenAt;
});
addEventListener("beforeunload", (event) => (behind || drafts.size || (form && (touched() || sending.unconfirmed.length))) && event.preventDefault());

enter();
