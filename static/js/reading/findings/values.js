// Typed numbers. The server says what they mean, so that units and limits are known in one place.

import { digitOf } from "../keys.js";
import { post } from "../requests.js";

export class Values {
  constructor(form, answered) {
    this.form = form;
    this.answered = answered;
    this.known = new Map();
    this.pending = new Set();
  }

  // `of` is `{detail}` or `{label}`. What the server sent needs no checking.
  trust(of, typed) {
    this.known.set(JSON.stringify([of, typed]), { shown: typed });
  }

  // `{shown, error}`. Until the server has answered, it is shown as typed.
  meaning(of, typed) {
    const question = JSON.stringify([of, typed]);
    if (typed && !this.known.has(question)) {
      this.trust(of, typed);
      // If this fails, the save is still checked.
      const asking = post(this.form.dataset.valueUrl, { ...of, typed, version: this.form.elements.version.value })
        .then((answer) => this.known.set(question, { shown: typed, ...JSON.parse(answer) }), () => {})
        .then(() => this.pending.delete(asking) && this.answered());
      this.pending.add(asking);
    }
    return this.known.get(question) ?? { shown: "" };
  }

  // Leaves a field alone while it is being typed in.
  show(field, of, typed) {
    const { shown, error } = this.meaning(of, typed);
    if (field !== document.activeElement) field.value = shown;
    field.ariaInvalid = error ? "true" : null;
    return error;
  }

  // Resolves to the first field on screen whose value cannot be.
  async refused() {
    await Promise.all(this.pending);
    return [...this.form.querySelectorAll("[aria-invalid]")].find((field) => field.offsetParent);
  }
}

// The first key of a number opens its field, in place of what was there.
export function startTyping(field, event) {
  const first = digitOf(event) ?? (/^[-.,]$/.test(event.key) && !event.ctrlKey && !event.metaKey && event.key);
  if (!first) return false;
  field.focus();
  field.value = first;
  return true;
}

// Keys in a number's field. `leave` gets the way that the cursor should go, and must take the focus.
export function onKeyInField(event, leave) {
  const field = event.target;
  const step = { Enter: "on", ArrowDown: "down", ArrowUp: "up", Escape: "stay" }[event.key];
  if (event.key === "Escape") field.value = field.dataset.before;
  if (step) leave(step);
  // A French keyboard's top row gives digits here too.
  else if (!event.shiftKey && digitOf(event) && digitOf(event) !== event.key) field.setRangeText(digitOf(event), field.selectionStart, field.selectionEnd, "end");
  else return false;
  return true;
}

// Calls `typed` with each field that is left with another value.
export function watchFields(element, typed) {
  const isField = (target) => target.matches("input.number");
  element.addEventListener("focusin", ({ target }) => {
    if (!isField(target)) return;
    target.dataset.before = target.value;
    target.select();
  });
  element.addEventListener("focusout", ({ target }) => {
    if (isField(target) && target.value !== target.dataset.before) typed(target, target.value.trim());
  });
}
