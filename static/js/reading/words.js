// A text's words, and the ranges that they make. A range counts code points, as Python does.

// A word keeps its accents, and a number its decimals. Any other sign stands alone.
const TOKEN = /(?:[\p{L}\p{N}]\p{M}*|(?<=\d)[.,](?=\d))+|\S\p{M}*/gu;
const STOP = /^[.,;:]$/;
const WORD = /^[\p{L}\p{N}]/u;
const BRACKETS = { "(": ")", ")": "(", "[": "]", "]": "[" };

export const lengthOf = (text) => [...text].length;
export const sizeOf = (ranges) => ranges.reduce((sum, [start, end]) => sum + end - start, 0);

export class Words {
  constructor(text) {
    this.characters = [...text];
    this.tokens = [];
    let [unit, end] = [0, 0];
    for (const { 0: token, index } of text.matchAll(TOKEN)) {
      const gap = text.slice(unit, index);
      const start = end + lengthOf(gap);
      const opens = !this.tokens.length || gap.includes("\n") || (gap !== "" && /[.?!]/.test(text[unit - 1]));
      [unit, end] = [index + token.length, start + lengthOf(token)];
      this.tokens.push({ token, range: [start, end], opens });
    }
    this.words = this.tokens.filter(({ token }) => WORD.test(token));
  }

  of(ranges, between = " … ") {
    return ranges.map((range) => this.characters.slice(...range).join("")).join(between);
  }

  touching([start, end]) {
    return this.tokens.filter(({ range }) => range[0] < end && start < range[1]);
  }

  // Whole words, without the stops and lone brackets at their edges.
  snap(range) {
    const tokens = this.touching(range);
    const stray = ({ token }) => STOP.test(token) || (token in BRACKETS && !tokens.some((other) => other.token === BRACKETS[token]));
    while (tokens.length > 1 && stray(tokens.at(-1))) tokens.pop();
    while (tokens.length > 1 && stray(tokens[0])) tokens.shift();
    return tokens.length ? [tokens[0].range[0], tokens.at(-1).range[1]] : null;
  }

  // Without the spaces at its edges.
  trim([start, end]) {
    const tokens = this.touching([start, end]);
    return tokens.length ? [Math.max(start, tokens[0].range[0]), Math.min(end, tokens.at(-1).range[1])] : null;
  }

  word([start, end], by) {
    return (by > 0 ? this.words.find(({ range }) => range[0] >= end) : this.words.findLast(({ range }) => range[1] <= start))?.range;
  }

  sentence([start], by) {
    const openers = this.tokens.filter(({ opens }) => opens).map(({ range }) => this.word([range[0], range[0]], 1)).filter(Boolean);
    return by > 0 ? openers.find((range) => range[0] > start) : openers.findLast((range) => range[0] < start);
  }

  // Moves the start (side 0) or the end (side 1) by one word or sign.
  stretch(ranges, side, by) {
    const edges = this.tokens.filter(({ token }) => !STOP.test(token)).map(({ range }) => range[side]);
    const from = ranges.at(-side)[side];
    return withEdge(ranges, side, (by > 0 ? edges.find((edge) => edge > from) : edges.findLast((edge) => edge < from)) ?? from);
  }

  // In order. Pieces that overlap, or have only spaces between them, become one.
  join(ranges) {
    const joined = [];
    for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
      const last = joined.at(-1);
      if (last && this.of([[last[1], start]]).trim() === "") last[1] = Math.max(last[1], end);
      else joined.push([start, end]);
    }
    return joined;
  }
}

// A piece that the edge has passed goes, unless it is the only one.
export function withEdge(ranges, side, edge) {
  const [outer, others] = side ? [ranges.at(-1), ranges.slice(0, -1)] : [ranges[0], ranges.slice(1)];
  const moved = outer.with(side, edge);
  if (moved[0] >= moved[1]) return others.length ? others : ranges;
  return side ? [...others, moved] : [moved, ...others];
}
