// What got faster.

import { loadImprovements } from "../data/files.js";
import { element } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { sorted } from "../lib/lists.js";
import { paged } from "../parts/controls.js";
import { improvementCard } from "../parts/improvement.js";
import { CARDS_PER_PAGE } from "../parts/steps.js";
import { remark } from "../parts/text.js";

export async function fasterPage() {
  const improvements = sorted(await loadImprovements(), ({ measured_at }) => measured_at, -1);
  const list = element("div.incidents");
  return [
    element(
      "h1",
      improvements.length ? counted(improvements.length, "improvement") : "No improvements found",
    ),
    remark("What got faster, newest first."),
    element("h2.unseen", "Improvements"),
    list,
    paged("improvements", list, improvements, CARDS_PER_PAGE, improvementCard),
  ];
}
