// Draws entities as tagged brackets under their words, and links as arrows, in as many lanes as each line needs.
// They lie on a layer of their own, so the text holds nothing but the report.

import "./styles.js";
import { arrowOf, fitTag, raiseLegs } from "./arrows.js";
import { make, place } from "./elements.js";
import { isLink, placeOf } from "./marks.js";
import { sizeOf } from "../words.js";

const SIGNS = { absent: "−", uncertain: "?" };
// In pixels, between two brackets in one lane.
const GAP = 2;

const middle = ({ top, bottom }) => (top + bottom) / 2;

export class Drawing {
  constructor(text, types, relations) {
    Object.assign(this, { text, types, relations, arrows: [] });
    // Each entity's brackets, placed from the layer's corner.
    this.drawn = new Map();
    this.lit = [];
    this.handles = [0, 1].map((side) => make("handle", { side }));
    this.layer = make("entity-layer");
    this.layer.ariaHidden = "true";
    text.element.before(this.layer);
    text.element.classList.add("with-entities");
    const observer = new ResizeObserver(() => {
      if (text.element.isConnected && text.element.clientWidth !== this.width) requestAnimationFrame(() => this.redraw());
    });
    observer.observe(text.element);
  }

  redraw() {
    if (!this.layer.isConnected) return;
    for (const { word } of this.lines) word.style.removeProperty("--lanes");
    this.lines = this.entities = null;
    this.drawn.clear();
    this.layer.replaceChildren();
    this.draw(this.shown);
  }

  // `proposal` is a link that is not made yet.
  draw(shown) {
    const { entities, links, current, chosen, proposal } = (this.shown = shown);
    if (entities !== this.entities || proposal !== this.proposal) this.layOut(entities, links, proposal);
    for (const element of this.lit) element.classList.remove("current", "partner");
    const link = proposal ?? (isLink(chosen) ? chosen : undefined);
    const elementsOf = (entity) => this.drawn.get(entity)?.map(({ element }) => element) ?? [];
    const own = elementsOf(current);
    const partner = link ? elementsOf(this.byPlace.get(link.from === placeOf(current) ? link.to : link.from)) : [];
    const arrow = this.arrows.map(({ element }) => element).filter(({ mark }) => mark === link);
    for (const element of [...own, ...arrow]) element.classList.add("current");
    for (const element of partner) element.classList.add("partner");
    // The first is what a page scrolls to.
    this.lit = proposal ? [...partner, ...own, ...arrow] : [...own, ...partner, ...arrow];
    own[0]?.append(this.handles[0]);
    own.at(-1)?.append(this.handles[1]);
  }

  // Only new entities are measured, so that a key is as quick on a long report as on a short one.
  layOut(entities, links, proposal) {
    this.byPlace = new Map(entities.map((it) => [placeOf(it), it]));
    Object.assign(this, { entities, proposal, width: this.text.element.clientWidth });
    this.lines ??= this.findLines();
    this.measureLines();
    const fresh = entities.filter((entity) => !this.drawn.has(entity));
    for (const entity of fresh) this.drawn.set(entity, this.bracketsOf(entity));
    const kept = new Set(entities);
    for (const [entity, brackets] of this.drawn) {
      if (kept.has(entity)) continue;
      for (const { element } of brackets) element.remove();
      this.drawn.delete(entity);
    }
    this.insert(fresh.flatMap((entity) => this.drawn.get(entity)));
    const brackets = entities.flatMap((entity) => this.drawn.get(entity));
    this.replaceArrows(proposal ? [...links, proposal] : links);
    this.stack(brackets);
    this.measureLines();
    for (const { element, line } of [...brackets, ...this.arrows]) place(element, { top: line.bottom });
  }

  // An arrow stays for as long as its link and both its ends do.
  replaceArrows(links) {
    const old = new Map(this.arrows.map((arrow) => [arrow.element.mark, arrow]));
    this.arrows = links.flatMap((link) => {
      const [source, target] = [link.from, link.to].map((end) => this.byPlace.get(end));
      const [sources, targets] = [source, target].map((entity) => this.drawn.get(entity));
      const known = old.get(link);
      if (known?.sources === sources && known.targets === targets && old.delete(link)) return known;
      const title = this.relations.get(link.label).title.toLowerCase();
      return sources.length && targets.length ? arrowOf(link, { sources, targets, title, words: this.text.words.of(target.ranges) }) : [];
    });
    for (const { element } of old.values()) element.remove();
    const fresh = this.arrows.filter(({ element }) => !element.parentNode);
    this.layer.append(...fresh.map(({ element }) => element));
    const widths = fresh.map(({ tag }) => tag.offsetWidth);
    fresh.forEach((arrow, at) => fitTag(arrow, widths[at], this.width));
  }

  // A tag spells its type out where there is room.
  insert(brackets) {
    for (const { element, line, left, right } of brackets) place(element, { left, width: right - left, "--text-height": line.height });
    this.layer.append(...brackets.map(({ element }) => element));
    const crowded = brackets.filter(({ tag, left, right }) => tag.offsetWidth > right - left + 2 * GAP);
    for (const { tag } of crowded) tag.dataset.text = tag.dataset.short;
    for (const bracket of brackets) bracket.reach = Math.max(bracket.right, bracket.left + bracket.tag.offsetWidth);
  }

  // Each line on screen, known by a word that ends on it.
  findLines() {
    const lines = [];
    let bottom = -Infinity;
    for (const word of this.text.element.querySelectorAll(".word")) {
      const box = [...word.getClientRects()].at(-1);
      if (middle(box) < bottom) continue;
      lines.push({ word });
      bottom = box.bottom;
    }
    return lines;
  }

  measureLines() {
    this.origin = this.layer.getBoundingClientRect();
    for (const line of this.lines) {
      const { bottom, height } = [...line.word.getClientRects()].at(-1);
      Object.assign(line, { bottom: Math.round(bottom - this.origin.top), height });
    }
  }

  // One for each line of each piece.
  bracketsOf(entity) {
    return entity.ranges.flatMap((range, piece) => {
      const byLine = new Map();
      for (const box of this.text.boxesOf(range)) {
        const line = this.lines.find((it) => middle(box) - this.origin.top < it.bottom);
        if (!line || !box.width) continue;
        const [left, right] = [box.left - this.origin.left, box.right - this.origin.left];
        byLine.set(line, { entity, line, left: byLine.get(line)?.left ?? left, right });
      }
      return [...byLine.values()].map((bracket, number) => {
        const element = make("bracket", { hue: this.types.get(entity.label).hue, status: entity.status });
        element.classList.toggle("opens", number === 0);
        element.classList.toggle("closes", number === byLine.size - 1);
        const tag = make("type-tag", { text: this.tagOf(entity, piece, "title"), short: this.tagOf(entity, piece, "tag") });
        element.append(tag);
        element.mark = entity;
        return { ...bracket, element, tag };
      });
    });
  }

  tagOf({ label, state, status, code, ranges }, piece, name) {
    const part = ranges.length > 1 && `${piece + 1}/${ranges.length}`;
    return [status === "disputed" && "◆", SIGNS[state], this.types.get(label)[name], part, piece === 0 && code].filter(Boolean).join(" ");
  }

  // The shortest lie nearest to the text, so that an entity embraces those nested in it. Arrows lie under their ends.
  stack(brackets) {
    const taken = new Map(this.lines.map((line) => [line, []]));
    const put = (piece, below = []) => {
      const lanes = taken.get(piece.line);
      const clear = (other) => other.reach + GAP <= piece.left || piece.reach + GAP <= other.left;
      piece.lane = [...lanes, []].findIndex((others, lane) => below.every((it) => it.lane < lane) && others.every(clear));
      (lanes[piece.lane] ??= []).push(piece);
      piece.element.style.setProperty("--lane", piece.lane);
    };
    for (const bracket of brackets.toSorted((a, b) => sizeOf(a.entity.ranges) - sizeOf(b.entity.ranges))) put(bracket);
    for (const arrow of this.arrows.toSorted((a, b) => a.reach - a.left - (b.reach - b.left))) {
      put(arrow, arrow.ends.filter(Boolean));
      raiseLegs(arrow);
    }
    for (const [{ word }, lanes] of taken) word.style.setProperty("--lanes", Math.max(lanes.length, 1));
  }
}
