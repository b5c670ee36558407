// The parts of a sheet that only schemes with details or numbers have.

import { ReportText } from "../text.js";
import { loadStyles } from "../styles.js";
import { Findings } from "./findings.js";
import { Numbers } from "./numbers.js";
import { Values } from "./values.js";

await loadStyles("findings");

export class Measures {
  constructor(form, { answers, cursor, undos, entities, warn }) {
    const draw = () => form.isConnected && [this.numbers, this.findings].forEach((it) => it?.draw());
    this.values = new Values(form, draw);
    this.numbers = new Numbers(answers, cursor, this.values);
    if (form.elements.findings) {
      const text = entities?.text ?? new ReportText(form.querySelector(".report .report-text"), { wrapped: false });
      this.findings = new Findings(form, { answers, cursor, undos, values: this.values, text, warn, besideEntities: Boolean(entities) });
    }
    answers.watchers.push(draw);
    draw();
  }

  onKey(event) {
    return this.numbers.onKey(event) || Boolean(this.findings?.onKey(event));
  }

  takes(event) {
    return Boolean(this.findings?.editOf(event));
  }

  // Resolves to why the sheet cannot be saved, with the cursor on the cause.
  async obstacle() {
    const field = await this.values.refused();
    field?.focus();
    if (field) return { message: "Not saved. Correct the marked value, or empty its field." };
    this.findings?.goToDispute();
    return undefined;
  }
}
