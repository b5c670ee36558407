// Draws a report's entities on its page in the archive.

import { Drawing, typesIn } from "./drawing.js";
import { ReportText } from "../text.js";

const report = document.querySelector("[data-entities]");
new Drawing(new ReportText(report), typesIn(document)).draw(JSON.parse(report.dataset.entities));
