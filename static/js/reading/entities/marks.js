// The entities and links on one sheet, and the one that keys act on. They are replaced, never changed, so undo is simple.

import { sizeOf } from "../words.js";

// A link names its ends by this, so it holds whatever their codes and states.
export const placeOf = ({ label, ranges }) => JSON.stringify([label, ranges]);
export const isLink = (mark) => Boolean(mark?.from);
const identityOf = (mark) => (isLink(mark) ? mark.label + mark.from + mark.to : placeOf(mark) + (mark.code ?? ""));
const isDisputed = ({ status }) => status === "disputed";
const answerOf = (marks) => String(marks.map((mark) => identityOf(mark) + mark.state + isDisputed(mark)).sort());
const inTextOrder = (a, b) => a.ranges[0][0] - b.ranges[0][0] || b.ranges.at(-1)[1] - a.ranges.at(-1)[1];

// From the server's, which name an entity by its number.
export function linksOf(relations, entities) {
  const end = (id) => placeOf(entities[id.slice(1) - 1]);
  return relations.map((it) => ({ ...it, from: end(it.from), to: end(it.to) }));
}

export class Marks {
  // `allows` tells whether a type of link may join two entities.
  constructor({ spans, relations }, undos, { show, changed, allows }) {
    Object.assign(this, { fields: { spans, relations }, undos, show, changed, allows });
    const entities = JSON.parse(spans.value);
    this.arrange([...entities, ...linksOf(JSON.parse(relations?.value ?? "[]"), entities)]);
    this.first = answerOf(this.all);
    this.chosen = this.all.find(isDisputed) ?? this.all[0];
  }

  // Entities in the order of the text, an outer one before those in it, and each with its links after it.
  arrange(marks) {
    this.entities = marks.filter((it) => !isLink(it)).sort(inTextOrder);
    this.byPlace = new Map(this.entities.map((it) => [placeOf(it), it]));
    const holds = ({ label, from, to }) => from !== to && this.byPlace.has(from) && this.byPlace.has(to) && this.allows(label, this.byPlace.get(from), this.byPlace.get(to));
    this.links = marks.filter((it) => isLink(it) && holds(it)).sort((a, b) => inTextOrder(this.byPlace.get(a.to), this.byPlace.get(b.to)));
    const starting = new Map(this.entities.map((entity) => [entity, [entity]]));
    for (const link of this.links) starting.get(this.byPlace.get(link.from)).push(link);
    this.all = [...starting.values()].flat();
  }

  // The chosen entity, or the one at which the chosen link starts.
  get current() {
    return isLink(this.chosen) ? this.byPlace.get(this.chosen.from) : this.chosen;
  }

  get touched() {
    return answerOf(this.all) !== this.first;
  }

  goTo(mark) {
    this.chosen = mark;
    this.show();
  }

  step(by) {
    this.goTo(this.all.at((this.all.indexOf(this.chosen) + by) % this.all.length));
  }

  goToDispute() {
    if (this.all.some(isDisputed)) this.goTo(this.all.find(isDisputed));
  }

  // A link goes when one of its ends does.
  change(marks, chosen = marks[0]) {
    const before = [this.all, this.chosen];
    this.undos.push(() => this.set(...before));
    // An edit that makes two of them the same leaves the edited one.
    const distinct = new Map(marks.map((mark) => [identityOf(mark), mark]));
    if (chosen) distinct.set(identityOf(chosen), chosen);
    this.set([...distinct.values()], chosen);
  }

  set(marks, chosen) {
    this.arrange(marks);
    const { spans, relations } = this.fields;
    const ids = new Map(this.entities.map((it, at) => [placeOf(it), `s${at + 1}`]));
    spans.value = JSON.stringify(this.entities);
    if (relations) relations.value = JSON.stringify(this.links.map((it) => ({ ...it, from: ids.get(it.from), to: ids.get(it.to) })));
    this.goTo(chosen);
    this.changed();
  }

  add(mark, replaced) {
    const added = { ...mark, status: "marked" };
    this.change([...this.all.filter((it) => it !== replaced), added], added);
  }

  // Marking what is there already accepts it, with its code.
  mark(label, range) {
    const entity = { label, ranges: [range], state: "present" };
    this.add(this.entities.find((other) => placeOf(other) === placeOf(entity)) ?? entity);
  }

  // Others that `follow` get the same fields, but never one in dispute: that needs a decision of its own.
  edit(fields, follow = () => false) {
    const { current } = this;
    const changes = (entity) => entity === current || (follow(entity) && !isDisputed(entity));
    const entities = this.entities.map((entity) => (changes(entity) ? { ...entity, ...fields, status: "marked" } : entity));
    const edited = entities[this.entities.indexOf(current)];
    const before = placeOf(current);
    const hasMoved = !entities.some((it) => placeOf(it) === before);
    const moved = (place) => (hasMoved && place === before ? placeOf(edited) : place);
    const links = this.links.map((it) => (moved(it.from) === it.from && moved(it.to) === it.to ? it : { ...it, from: moved(it.from), to: moved(it.to) }));
    this.change([...entities, ...links], edited);
  }

  // The other codes of the same words go along.
  editWithTwins(fields) {
    this.edit(fields, (entity) => placeOf(entity) === placeOf(this.current));
  }

  resize(ranges) {
    this.editWithTwins({ ranges });
  }

  // The entities on any of these words, smallest first.
  touching([start, end]) {
    const found = this.entities.filter(({ ranges }) => ranges.some((range) => range[0] < end && start < range[1]));
    return found.sort((a, b) => sizeOf(a.ranges) - sizeOf(b.ranges));
  }

  accept() {
    const at = this.all.indexOf(this.chosen);
    const accepted = this.all.with(at, { ...this.chosen, status: "marked" });
    this.change(accepted, following(accepted, at + 1));
  }

  remove() {
    const left = this.all.filter((it) => it !== this.chosen);
    const places = new Set(left.filter((it) => !isLink(it)).map(placeOf));
    const stays = (mark) => mark !== this.chosen && (!isLink(mark) || (places.has(mark.from) && places.has(mark.to)));
    const at = this.all.slice(0, this.all.indexOf(this.chosen)).filter(stays).length;
    const kept = this.all.filter(stays);
    this.change(kept, following(kept, at));
  }
}

// The next that needs a decision, else simply the next.
const following = (marks, at) => marks.slice(at).find(isDisputed) ?? marks.find(isDisputed) ?? marks[at] ?? marks.at(-1);
