// What a mouse or a finger does on the report: select words, go to an entity, drag its edge, drag a link.

import { withEdge } from "../words.js";

export function watchPointer(report, text, marks, linker) {
  let earlier = {};
  let dragging;
  // The entity from whose bracket a drag has started.
  let origin;

  function entityAt(event) {
    const element = document.elementFromPoint(event.clientX, event.clientY);
    const word = element?.closest(".word") && text.tokenAt(event);
    return element?.closest(".bracket")?.mark ?? (word ? marks.touching(word)[0] : undefined);
  }

  // Each further click goes to the next larger entity on that word.
  function onClick(word) {
    const here = marks.touching(word);
    if (here.length) marks.goTo(here[(here.indexOf(marks.current) + 1) % here.length]);
    else text.select(word);
  }

  // A finger can neither drag nor hold Shift, so a tap selects its word even in an entity, and a second tap ends the selection.
  function onTap(word) {
    const isWord = (range) => String(range) === String(word);
    const [smallest] = marks.touching(word);
    if (earlier.selected) {
      const ends = [...earlier.selected, ...word];
      text.select(isWord(earlier.selected) ? null : [Math.min(...ends), Math.max(...ends)]);
    } else {
      if (smallest) marks.goTo(smallest);
      // An entity of just this word is what the first tap means.
      if (!isWord(smallest?.ranges) || isWord(earlier.tapped)) text.select(word);
    }
    earlier.tapped = word;
  }

  report.addEventListener("pointerdown", (event) => {
    earlier = { ...earlier, hasLinked: false, selected: text.selected, byTouch: event.pointerType === "touch" };
    // Else a drag that starts on a selected word would move it, not select anew.
    if (!earlier.byTouch && !event.shiftKey && event.button === 0) text.select(null);
    if (!event.target.matches(".handle")) {
      origin = linker && !linker.isOpen && event.button === 0 && event.target.closest(".bracket")?.mark;
      report.classList.toggle("linking", Boolean(origin));
      return;
    }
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

  for (const type of ["pointerup", "pointercancel", "pointerleave"]) {
    report.addEventListener(type, (event) => {
      const [start, partner] = [origin, origin && type === "pointerup" && entityAt(event)];
      origin = null;
      report.classList.remove("linking");
      if (!partner || partner === start) return;
      earlier.hasLinked = true;
      marks.goTo(start);
      linker.join(start, partner);
    });
  }

  report.addEventListener("lostpointercapture", ({ target }) => {
    if (target !== report) return;
    report.classList.remove("dragging");
    text.select(null);
    if (dragging?.ranges) marks.resize(text.words.join(dragging.ranges));
    dragging = null;
  });

  report.addEventListener("click", (event) => {
    if (earlier.hasLinked) return;
    if (linker?.isOpen) return entityAt(event) ? linker.join(linker.origin, entityAt(event)) : linker.close();
    const { mark } = event.target.closest(".bracket, .arrow") ?? {};
    if (event.detail < 2) earlier = { ...earlier, current: marks.current };
    // A double click selects a word, perhaps as a piece for the entity that its first half left.
    else if (!earlier.byTouch && marks.all.includes(earlier.current)) marks.goTo(earlier.current);
    const word = event.target.closest(".word") && text.tokenAt(event);
    if (mark) {
      text.select(null);
      marks.goTo(mark);
    } else if (text.dragged && !earlier.byTouch) text.select(event.altKey ? text.dragged : text.selected);
    else if (word) (earlier.byTouch ? onTap : onClick)(word);
  });
}
