// The entities on one sheet, and the one that keys act on. An entity is replaced, never changed, so undo is simple.

import { sizeOf } from "../words.js";

const placeOf = ({ label, ranges }) => JSON.stringify([label, ranges]);
const identityOf = (entity) => placeOf(entity) + (entity.code ?? "");
const isDisputed = ({ status }) => status === "disputed";
const answerOf = (entities) => String(entities.map((entity) => identityOf(entity) + isDisputed(entity)).sort());
// In the order of the text, and an outer one before those in it.
const inOrder = (entities) => entities.toSorted((a, b) => a.ranges[0][0] - b.ranges[0][0] || b.ranges.at(-1)[1] - a.ranges.at(-1)[1]);

export class Marks {
  constructor(field, undos, { show, changed }) {
    Object.assign(this, { field, undos, show, changed });
    this.all = inOrder(JSON.parse(field.value));
    this.first = answerOf(this.all);
    this.current = this.all.find(isDisputed) ?? this.all[0];
  }

  get touched() {
    return answerOf(this.all) !== this.first;
  }

  goTo(entity) {
    this.current = entity;
    this.show();
  }

  step(by) {
    this.goTo(this.all.at((this.all.indexOf(this.current) + by) % this.all.length));
  }

  goToDispute() {
    if (this.all.some(isDisputed)) this.goTo(this.all.find(isDisputed));
  }

  change(entities, current = entities[0]) {
    const before = [this.all, this.current];
    this.undos.push(() => this.set(...before));
    // An edit that makes two entities the same leaves the edited one.
    const distinct = new Map(entities.map((entity) => [identityOf(entity), entity]));
    if (current) distinct.set(identityOf(current), current);
    this.set(inOrder([...distinct.values()]), current);
  }

  set(entities, current) {
    this.all = entities;
    this.field.value = JSON.stringify(entities);
    this.goTo(current);
    this.changed();
  }

  add(entity) {
    const added = { ...entity, status: "marked" };
    this.change([...this.all, added], added);
  }

  // Marking what is there already accepts it, with its code.
  mark(label, range) {
    const entity = { label, ranges: [range] };
    this.add(this.all.find((other) => placeOf(other) === placeOf(entity)) ?? entity);
  }

  // Others that `follow` get the same fields, but never one in dispute: that needs a decision of its own.
  edit(fields, follow = () => false) {
    const changes = (entity) => entity === this.current || (follow(entity) && !isDisputed(entity));
    const edited = this.all.map((entity) => (changes(entity) ? { ...entity, ...fields, status: "marked" } : entity));
    this.change(edited, edited[this.all.indexOf(this.current)]);
  }

  // The other codes of the same words go along.
  resize(ranges) {
    this.edit({ ranges }, (entity) => placeOf(entity) === placeOf(this.current));
  }

  // Those on any of these words, smallest first.
  touching([start, end]) {
    const found = this.all.filter(({ ranges }) => ranges.some((range) => range[0] < end && start < range[1]));
    return found.sort((a, b) => sizeOf(a.ranges) - sizeOf(b.ranges));
  }

  accept() {
    const at = this.all.indexOf(this.current);
    const accepted = this.all.with(at, { ...this.current, status: "marked" });
    this.change(accepted, following(accepted, at + 1));
  }

  remove() {
    const at = this.all.indexOf(this.current);
    const left = this.all.toSpliced(at, 1);
    this.change(left, following(left, at));
  }
}

// The next that needs a decision, else simply the next.
const following = (entities, at) => entities.slice(at).find(isDisputed) ?? entities.find(isDisputed) ?? entities[at] ?? entities.at(-1);
