// Entities are drawn where the text lies, so their styles have to come first.

import { loadStyles } from "../styles.js";

await loadStyles("entities");
