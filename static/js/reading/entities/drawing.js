// Draws entities as tagged brackets under their words, in as many lanes as each line needs.
// They lie on a layer of their own, so the text holds nothing but the report.

import "./styles.js";
import { sizeOf } from "./words.js";

const SIGNS = { absent: "−", uncertain: "?" };
// In pixels, between two brackets in one lane.
const GAP = 2;

export const typesIn = (element) => new Map([...element.querySelectorAll("[data-type]")].map((it) => [it.dataset.type, it.dataset]));

function make(className, data = {}) {
  const element = Object.assign(document.createElement("span"), { className });
  Object.assign(element.dataset, data);
  return element;
}

function place(element, pixels) {
  for (const [name, value] of Object.entries(pixels)) element.style.setProperty(name, `${value}px`);
}

const middle = ({ top, bottom }) => (top + bottom) / 2;

export class Drawing {
  constructor(text, types) {
    this.text = text;
    this.types = types;
    this.layer = make("entity-layer");
    this.layer.ariaHidden = "true";
    text.element.before(this.layer);
    text.element.classList.add("with-entities");
    const observer = new ResizeObserver(() => {
      if (!text.element.isConnected) observer.disconnect();
      else if (text.element.clientWidth !== this.width) requestAnimationFrame(() => this.redraw());
    });
    observer.observe(text.element);
  }

  redraw() {
    for (const { word } of this.lines ?? []) word.style.removeProperty("--lanes");
    this.lines = null;
    if (this.layer.isConnected) this.draw(this.entities, this.current);
  }

  draw(entities, current) {
    Object.assign(this, { entities, current, width: this.text.element.clientWidth });
    this.lines ??= this.findLines();
    this.measureLines();
    const brackets = entities.flatMap((entity) => this.bracketsOf(entity));
    this.layer.replaceChildren(...brackets.map(({ element }) => element));
    const crowded = brackets.filter(({ element, left, right }) => element.firstChild.offsetWidth > right - left + 2 * GAP);
    for (const { element } of crowded) element.firstChild.dataset.text = element.firstChild.dataset.short;
    this.stack(brackets);
    this.measureLines();
    const origin = this.layer.getBoundingClientRect();
    for (const { element, line, left, right } of brackets) {
      place(element, { left: left - origin.left, top: line.box.bottom - origin.top, width: right - left, "--text-height": line.box.height });
    }
    this.lit = brackets.filter(({ entity }) => entity === current).map(({ element }) => element);
    this.lit.forEach((element) => element.classList.add("current"));
    this.lit[0]?.append(make("handle", { side: 0 }));
    this.lit.at(-1)?.append(make("handle", { side: 1 }));
  }

  // Each line on screen, known by a word that ends on it.
  findLines() {
    const lines = [];
    for (const word of this.text.element.querySelectorAll(".word")) {
      const box = [...word.getClientRects()].at(-1);
      if (!lines.length || middle(box) > lines.at(-1).box.bottom) lines.push({ word, box });
    }
    return lines;
  }

  measureLines() {
    for (const line of this.lines) line.box = [...line.word.getClientRects()].at(-1);
  }

  // One for each line of each piece.
  bracketsOf(entity) {
    return entity.ranges.flatMap((range, piece) => {
      const byLine = new Map();
      for (const box of this.text.boxesOf(range)) {
        const line = this.lines.find((it) => middle(box) < it.box.bottom);
        if (!line || !box.width) continue;
        const { left, right } = byLine.get(line) ?? box;
        byLine.set(line, { entity, line, left: Math.min(left, box.left), right: Math.max(right, box.right) });
      }
      return [...byLine.values()].map((bracket, number) => {
        const element = make("bracket", { hue: this.types.get(entity.label).hue, status: entity.status });
        element.classList.toggle("opens", number === 0);
        element.classList.toggle("closes", number === byLine.size - 1);
        element.append(make("type-tag", { text: this.tagOf(entity, piece, "title"), short: this.tagOf(entity, piece, "tag") }));
        element.entity = entity;
        return { ...bracket, element };
      });
    });
  }

  tagOf({ label, state, status, code, ranges }, piece, name) {
    const part = ranges.length > 1 && `${piece + 1}/${ranges.length}`;
    return [status === "disputed" && "◆", SIGNS[state], this.types.get(label)[name], part, piece === 0 && code].filter(Boolean).join(" ");
  }

  // The shortest lie nearest to the text, so that an entity embraces those nested in it.
  stack(brackets) {
    const taken = new Map(this.lines.map((line) => [line, []]));
    const reaches = new Map(brackets.map((it) => [it, Math.max(it.right, it.left + it.element.firstChild.offsetWidth)]));
    for (const bracket of brackets.toSorted((a, b) => sizeOf(a.entity.ranges) - sizeOf(b.entity.ranges))) {
      const lanes = taken.get(bracket.line);
      const clear = (other) => reaches.get(other) + GAP <= bracket.left || reaches.get(bracket) + GAP <= other.left;
      const lane = [...lanes, []].findIndex((others) => others.every(clear));
      (lanes[lane] ??= []).push(bracket);
      bracket.element.style.setProperty("--lane", lane);
    }
    for (const [{ word }, lanes] of taken) word.style.setProperty("--lanes", Math.max(lanes.length, 1));
  }
}
