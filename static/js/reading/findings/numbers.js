// Labels whose answer is a number. What is typed becomes the value of one of the row's options.

import { statedOn } from "../answers.js";
import { onKeyInField, startTyping, watchFields } from "./values.js";

const fieldOf = (row) => row?.querySelector("input.number");

export class Numbers {
  constructor(answers, cursor, values) {
    Object.assign(this, { answers, cursor, values });
    this.rows = answers.rows.filter(fieldOf);
    for (const row of this.rows) {
      for (const { value } of row.querySelectorAll("[type=radio]")) values.trust({ label: row.dataset.key }, value);
      watchFields(row, (_, typed) => this.set(row, typed));
    }
  }

  set(row, typed) {
    const own = Object.assign(row.querySelector(".own"), { value: typed });
    this.answers.set(row, typed ? own : row.querySelector(".options label:last-child input"));
  }

  draw() {
    for (const row of this.rows) {
      const error = this.values.show(fieldOf(row), { label: row.dataset.key }, statedOn(row) ?? "") ?? "";
      const fault = row.querySelector(".fault");
      if (fault.textContent !== error) fault.textContent = error;
    }
  }

  onKey(event) {
    const row = event.target.closest(".label") ?? this.cursor.row;
    if (!fieldOf(row)) return false;
    if (event.target === fieldOf(row)) {
      return onKeyInField(event, (way) => {
        this.cursor.moveTo(row);
        if (way === "up" || way === "down") this.cursor.step(way === "up" ? -1 : 1);
      });
    }
    if (!["Backspace", "Delete"].includes(event.key)) return startTyping(fieldOf(row), event);
    this.set(row, "");
    return true;
  }
}
