// Making a link: the reader steps through the partners that the scheme allows, or drags to one.

import { digitOf, letterOf } from "../keys.js";
import { isLink, placeOf } from "./marks.js";

const STEPS = { n: 1, p: -1, j: 1, k: -1, arrowright: 1, arrowleft: -1, arrowdown: 1, arrowup: -1 };

export const allows = (relations) => (label, source, target) => {
  const { sources, targets } = relations.get(label);
  return sources.split(" ").includes(source.label) && targets.split(" ").includes(target.label);
};

const distance = (a, b) => Math.max(a.ranges[0][0] - b.ranges.at(-1)[1], b.ranges[0][0] - a.ranges.at(-1)[1]);

export class Linker {
  constructor(bar, marks, { relations, types, words, warn, show }) {
    Object.assign(this, { bar, marks, relations, types, words, warn, show });
    bar.addEventListener("click", ({ target }) => {
      const value = target.closest("button")?.value;
      if (value === "cancel") this.close();
      else if (value) this.finish(this.choices[value]);
    });
  }

  get isOpen() {
    return Boolean(this.partner);
  }

  // The link that Enter would make.
  get proposal() {
    return this.isOpen ? this.choices[0] : undefined;
  }

  // A link may be drawn from either end, where only one direction is allowed.
  between(one, other) {
    const fitting = (source, target) =>
      [...this.relations.keys()].filter((label) => this.marks.allows(label, source, target)).map((label) => ({ label, from: placeOf(source), to: placeOf(target), status: "proposed" }));
    if (placeOf(one) === placeOf(other)) return [];
    return fitting(one, other).length ? fitting(one, other) : fitting(other, one);
  }

  // From the current entity. On a link, it gives that link another partner or type.
  open() {
    const { byPlace, chosen, current, links } = this.marks;
    const partners = [...byPlace.values()].filter((it) => this.between(current, it).length);
    if (!partners.length) return this.warn(`No entity here can be linked with “${this.words.of(current.ranges)}”. Mark its partner first.`);
    const own = placeOf(current);
    const linked = new Set(links.flatMap(({ from, to }) => (from === own ? to : to === own ? from : [])).map((place) => byPlace.get(place)));
    const [nearest] = partners.toSorted((a, b) => linked.has(a) - linked.has(b) || distance(a, current) - distance(b, current));
    Object.assign(this, { partners, origin: current, replaced: isLink(chosen) ? chosen : undefined });
    this.propose(this.replaced ? byPlace.get(chosen.to) : nearest);
  }

  // After a drag or a click. Only a choice of type is left to make, if there is one.
  join(origin, partner) {
    if (placeOf(origin) === placeOf(partner)) return this.close();
    const choices = this.between(origin, partner);
    const [first, second] = [origin, partner].map(({ label }) => this.types.get(label).title);
    if (!choices.length) return this.warn(`No relation joins the types “${first}” and “${second}”.`);
    if (!this.isOpen) Object.assign(this, { origin, partners: [partner], replaced: undefined });
    if (choices.length === 1) this.finish(choices[0]);
    else this.propose(partner);
  }

  propose(partner) {
    this.warn("");
    const choices = this.between(this.origin, partner);
    const isOwn = ({ label }) => label === this.replaced?.label;
    Object.assign(this, { partner, choices: choices.toSorted((a, b) => isOwn(b) - isOwn(a)) });
    const [from, to] = this.bar.querySelectorAll("q");
    from.textContent = this.words.of(this.marks.byPlace.get(choices[0].from).ranges);
    to.textContent = this.words.of(this.marks.byPlace.get(choices[0].to).ranges);
    const buttons = this.choices.map(({ label }, number) => {
      const button = Object.assign(document.createElement("button"), { type: "button", value: number, title: this.relations.get(label).definition });
      button.append(this.relations.get(label).title, Object.assign(document.createElement("kbd"), { textContent: number ? number + 1 : "↵" }));
      return button;
    });
    this.bar.querySelector(".link-types").replaceChildren(...buttons);
    this.bar.hidden = false;
    this.show();
  }

  finish(link) {
    const { replaced } = this;
    this.warn("");
    this.close();
    this.marks.add(link, replaced);
  }

  close() {
    if (!this.isOpen) return;
    this.partner = null;
    this.bar.hidden = true;
    this.show();
  }

  // Any key that is not its own ends the choice, and then does what it always does.
  onKey(event) {
    if (!this.isOpen || ["Shift", "Control", "Alt", "Meta"].includes(event.key)) return false;
    const letter = event.ctrlKey || event.metaKey || event.altKey ? "" : letterOf(event);
    const digit = digitOf(event);
    if (letter in STEPS) this.propose(this.partners.at((this.partners.indexOf(this.partner) + STEPS[letter]) % this.partners.length));
    else if (digit || letter === "enter" || letter === "l") {
      const choice = this.choices[digit ? digit - 1 : 0];
      if (choice && !event.repeat) this.finish(choice);
    } else {
      this.close();
      return letter === "escape";
    }
    return true;
  }
}
