// Draws a report's entities and links on its page in the archive.

import { Drawing } from "./drawing.js";
import { listedIn } from "./elements.js";
import { linksOf } from "./marks.js";
import { ReportText } from "../text.js";

const report = document.querySelector("[data-entities]");
const entities = JSON.parse(report.dataset.entities);
const links = linksOf(JSON.parse(report.dataset.links || "[]"), entities);
new Drawing(new ReportText(report), listedIn(document, "type"), listedIn(document, "relation")).draw({ entities, links });
