// What splitting and merging make of findings. A finding is never changed in place, so undo can keep the old one.

let count = 0;

export const create = (fields) => ({ state: "present", ranges: [], details: {}, evidence: {}, doubts: [], ...fields, id: ++count });

export const inOrder = (ranges) => [...new Map(ranges.map((range) => [String(range), range])).values()].sort((a, b) => a[0] - b[0]);

const without = (object, key) => Object.fromEntries(Object.entries(object).filter(([other]) => other !== key));

// The words of the old value are no evidence for a new one.
export function withDetail(finding, key, value) {
  const doubts = finding.doubts.filter((other) => other !== key);
  if (value === (finding.details[key] ?? "")) return { ...finding, doubts };
  const details = value ? { ...finding.details, [key]: value } : without(finding.details, key);
  return { ...finding, details, doubts, evidence: without(finding.evidence, key) };
}

// Its last mention becomes a finding of its own, with the details that stand nearest. One mention gives two alike.
export function split(finding) {
  const { ranges, details, evidence } = finding;
  if (ranges.length < 2) return [finding, create(finding)];
  const gap = (one, other) => Math.max(one[0] - other[1], other[0] - one[1]);
  const isNearLast = (words) => ranges.slice(0, -1).every((range) => gap(words, ranges.at(-1)) < gap(words, range));
  const part = (last) => {
    const own = Object.entries(evidence).map(([key, words]) => [key, words.filter((it) => isNearLast(it) === last)]);
    const near = Object.fromEntries(own.filter(([, words]) => words.length));
    const kept = Object.entries(details).filter(([key]) => key in near || !(key in evidence));
    return { ...finding, ranges: last ? ranges.slice(-1) : ranges.slice(0, -1), details: Object.fromEntries(kept), evidence: near };
  };
  return [part(false), create(part(true))];
}

// Where both give a detail, the first one's value stands, and is marked for a second look.
export function merge(first, second) {
  const details = { ...second.details, ...first.details };
  const wordsOf = (key) => inOrder([first, second].flatMap((it) => (it.details[key] === details[key] && it.evidence[key]) || []));
  const evidence = Object.keys(details).map((key) => [key, wordsOf(key)]);
  return {
    ...first,
    state: second.state === "present" ? "present" : first.state,
    ranges: inOrder([...first.ranges, ...second.ranges]),
    details,
    evidence: Object.fromEntries(evidence.filter(([, words]) => words.length)),
    doubts: [...first.doubts, ...Object.keys(second.details).filter((key) => second.details[key] !== details[key])],
  };
}
