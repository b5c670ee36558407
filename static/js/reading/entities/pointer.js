// What a mouse or a finger does on the report: select words, go to an entity, drag its edge.

import { withEdge } from "./words.js";

export function watchPointer(report, text, marks) {
  let earlier = {};
  let dragging;

  // Each further click goes to the next larger entity on that word.
  function onTap(event) {
    const word = event.target.closest(".word") && text.tokenAt(event);
    if (!word) return;
    // A finger has no Shift, so its second word ends what its first began.
    if (earlier.byTouch && earlier.selected) {
      const ends = [...earlier.selected, ...word];
      return text.select(String(word) === String(earlier.selected) ? null : [Math.min(...ends), Math.max(...ends)]);
    }
    const here = marks.touching(word);
    if (here.length) marks.goTo(here[(here.indexOf(marks.current) + 1) % here.length]);
    else text.select(word);
  }

  report.addEventListener("pointerdown", (event) => {
    earlier = { ...earlier, selected: text.selected, byTouch: event.pointerType === "touch" };
    // Else a drag that starts on a selected word would move it, not select anew.
    if (!earlier.byTouch && !event.shiftKey && event.button === 0) text.select(null);
    if (!event.target.matches(".handle")) return;
    dragging = { side: Number(event.target.dataset.side) };
    report.setPointerCapture(event.pointerId);
    report.classList.add("dragging");
    event.preventDefault();
  });

  report.addEventListener("pointermove", (event) => {
    const word = dragging && text.tokenAt(event);
    if (!word) return;
    dragging.ranges = withEdge(marks.current.ranges, dragging.side, word[dragging.side]);
    text.select(dragging.ranges.at(-dragging.side));
  });

  report.addEventListener("lostpointercapture", ({ target }) => {
    if (target !== report) return;
    report.classList.remove("dragging");
    text.select(null);
    if (dragging?.ranges) marks.resize(text.words.join(dragging.ranges));
    dragging = null;
  });

  report.addEventListener("click", (event) => {
    const { entity } = event.target.closest(".bracket") ?? {};
    if (event.detail < 2) earlier = { ...earlier, current: marks.current };
    // A double click selects a word, perhaps as a piece for the entity that its first half left.
    else if (marks.all.includes(earlier.current)) marks.goTo(earlier.current);
    if (entity) marks.goTo(entity);
    else if (!text.dragged || earlier.byTouch) onTap(event);
    else text.select(event.altKey ? text.dragged : text.selected);
  });
}
