// Lights findings' words in the report. The text itself is left alone, so entities can lie on it too.

// A disputed finding has the words of every reader's version.
export const versionsOf = (finding) => finding.sides?.map((it) => it.version).filter(Boolean) ?? [finding];
const evidenceOf = (finding) => Object.values(finding.evidence).flat();

export const wordsOf = (finding) => versionsOf(finding).flatMap((it) => [...it.ranges, ...evidenceOf(it)]);

export function light(text, findings, detail) {
  const versions = findings.flatMap(versionsOf);
  const lit = {
    "finding-words": versions.flatMap((it) => it.ranges),
    "finding-evidence": versions.flatMap(evidenceOf),
    "finding-detail": versions.flatMap((it) => it.evidence[detail] ?? []),
  };
  for (const [name, ranges] of Object.entries(lit)) CSS.highlights?.set(name, new Highlight(...ranges.map((range) => text.locate(range))));
}

export function reveal(text, finding, detail) {
  const [version] = versionsOf(finding);
  const range = version.evidence[detail]?.[0] ?? version.ranges[0];
  if (range) text.scrollTo(range);
}
