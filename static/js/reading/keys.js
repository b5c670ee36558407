// What a key press means, whatever the layout.

const ACTIONS = {
  Enter: "save", s: "skip", b: "back", r: "replace", z: "undo",
  ArrowDown: "down", j: "down", ArrowUp: "up", k: "up", ArrowLeft: "left", ArrowRight: "right",
  f: "find", "/": "find", d: "define", m: "more", g: "note", t: "term", p: "earlier", "?": "help",
  " ": "pageDown", PageDown: "pageDown", PageUp: "pageUp",
};
// No letter saves, so a word typed outside the find box cannot make gold.
const WITH_SHIFT = { Enter: "nothing", " ": "pageUp" };

export function actionOf(event) {
  if (event.ctrlKey || event.metaKey) return event.key === "z" ? "undo" : undefined;
  if (event.altKey) return undefined;
  if (event.shiftKey && event.key in WITH_SHIFT) return WITH_SHIFT[event.key];
  return ACTIONS[event.key] ?? ACTIONS[letterOf(event)];
}

// On a Greek keyboard no key gives a Latin letter, so its place has to do.
export function letterOf(event) {
  return (/^\p{Script=Greek}$/u.test(event.key) ? event.code.slice(-1) : event.key).toLowerCase();
}

// By place, since a French keyboard's top row gives digits only with Shift.
export function digitOf(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
  return event.key.match(/^\d$/)?.[0] ?? event.code.match(/^Digit(\d)$/)?.[1];
}
