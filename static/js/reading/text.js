// The report on the page: turns places in it into offsets into the stored text, and back.

import { lengthOf, Words } from "./words.js";

// One for all measuring: each further range would slow every change to the page.
const ruler = new Range();

// The browser counts UTF-16 units, in which an emoji is two.
const placeIn = ({ node, start }, offset) => [node, [...node.data].slice(0, offset - start).join("").length];

function textNodesOf(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes;
}

// With an element of its own, a word can make room under its line.
function wrapWords(node) {
  const parts = node.data.match(/\s+|\S+/g) ?? [];
  const wrapped = document.createDocumentFragment();
  for (const part of parts) {
    wrapped.append(part.trim() ? Object.assign(document.createElement("span"), { className: "word", textContent: part }) : part);
  }
  node.replaceWith(wrapped);
}

export class ReportText {
  constructor(element, { wrapped = true } = {}) {
    this.element = element;
    this.words = new Words(element.textContent);
    if (wrapped) textNodesOf(element).forEach(wrapWords);
    let end = 0;
    this.nodes = textNodesOf(element).map((node) => ({ node, start: end, end: (end += lengthOf(node.data)) }));
  }

  // A place outside the report counts as its start or its end.
  offsetOf(node, unit) {
    const before = new Range();
    before.selectNodeContents(this.element);
    const side = before.comparePoint(node, unit);
    if (side < 0) return 0;
    if (side === 0) before.setEnd(node, unit);
    return lengthOf(before.toString());
  }

  offsetAt({ clientX, clientY }) {
    const caret = document.caretPositionFromPoint?.(clientX, clientY);
    if (caret) return this.offsetOf(caret.offsetNode, caret.offset);
    const range = document.caretRangeFromPoint?.(clientX, clientY);
    return range ? this.offsetOf(range.startContainer, range.startOffset) : 0;
  }

  // The range of the word or sign that a pointer is on.
  tokenAt(event) {
    const offset = this.offsetAt(event);
    const isUnder = ({ left, right }) => left <= event.clientX && event.clientX <= right;
    const near = this.words.touching([offset - 1, offset + 1]);
    return near.find(({ range }) => this.boxesOf(range).some(isUnder))?.range;
  }

  // Of its words alone: a space may hang over the end of a line.
  boxesOf([start, end]) {
    const words = this.nodes.filter((it) => it.start < end && start < it.end && it.node.data.trim());
    return words.flatMap((it) => {
      ruler.setStart(...placeIn(it, Math.max(start, it.start)));
      ruler.setEnd(...placeIn(it, end));
      return [...ruler.getClientRects()];
    });
  }

  locate([start, end]) {
    const range = new Range();
    range.setStart(...placeIn(this.nodes.find((it) => start < it.end), start));
    range.setEnd(...placeIn(this.nodes.find((it) => end <= it.end), end));
    return range;
  }

  // The selected words, whole unless `select` was given just this part of them.
  get selected() {
    const range = this.dragged;
    return range && (String(range) === String(this.exact) ? range : this.words.snap(range));
  }

  get dragged() {
    const selection = getSelection();
    if (selection.isCollapsed) return null;
    const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
    return this.words.trim([this.offsetOf(startContainer, startOffset), this.offsetOf(endContainer, endOffset)]);
  }

  select(range) {
    this.exact = range;
    getSelection().removeAllRanges();
    if (range) getSelection().addRange(this.locate(range));
  }

  scrollTo(range) {
    const report = this.element.closest(".report");
    const [words, view] = [this.locate(range), report].map((it) => it.getBoundingClientRect());
    if (words.top < view.top || words.bottom > view.bottom) report.scrollBy(0, words.top - view.top - view.height / 3);
  }

  reveal(range) {
    this.locate(range).endContainer.parentElement.closest(".word")?.scrollIntoView({ block: "nearest" });
  }
}
