// Draws links as arrows in the lanes under the brackets, so that none crosses a word.
// A link to another line is a short arrow that names its partner.

import { make, place } from "./elements.js";

// In pixels: how far from a bracket's middle an arrow starts, so that two can share a lane.
const ASIDE = 4;
const LONGEST_NAME = 18;

const shortened = (words) => (words.length > LONGEST_NAME ? `${words.slice(0, LONGEST_NAME - 1)}…` : words);
const centre = ({ left, right }) => (left + right) / 2;

// `sources` and `targets` are the brackets of its ends.
export function arrowOf(link, { sources, targets, title, words }) {
  const from = sources.find(({ line }) => targets.some((it) => it.line === line)) ?? sources.at(-1);
  const to = targets.find(({ line }) => line === from.line);
  const element = make("arrow", { status: link.status });
  const sign = link.status === "disputed" ? "◆ " : "";
  const way = to ? (centre(to) < centre(from) ? "left" : "right") : targets[0].line.bottom < from.line.bottom ? "↑" : "↓";
  const tag = make("arrow-tag", { text: to ? sign + title : `${sign}${title} ${way} ${shortened(words)}` });
  const aside = way === "left" ? -ASIDE : ASIDE;
  const ends = [centre(from) + aside, to ? centre(to) - aside : centre(from) + 3 * aside];
  const [left, right] = [Math.min(...ends), Math.max(...ends)];
  element.dataset.way = to ? way : "away";
  element.mark = link;
  element.append(tag);
  place(element, { left, width: right - left });
  return { element, tag, sources, targets, line: from.line, left, right, ends: way === "left" ? [to, from] : [from, to] };
}

// Once it is on the page: where its tag stands, within the report's width, and so how much room it takes.
export function fitTag(arrow, tagWidth, lineWidth) {
  const { left, right, ends } = arrow;
  const fits = ends[1] && tagWidth < right - left;
  const start = fits ? (left + right - tagWidth) / 2 : right + tagWidth < lineWidth ? right : left - tagWidth;
  place(arrow.tag, { left: start - left });
  Object.assign(arrow, { left: Math.min(left, start), reach: Math.max(right, start + tagWidth) });
}

// Its legs rise to the brackets that it joins.
export function raiseLegs({ element, lane, ends: [first, second] }) {
  element.style.setProperty("--left-leg", lane - first.lane);
  element.style.setProperty("--right-leg", second ? lane - second.lane : 0);
}
