// The bar at the foot of the page, which stays in sight at every width.

import { byId } from "./dom.js";
import { counted } from "./format.js";
import { worstOf } from "./problems.js";

/** @import { Connection, Problem } from "./api.js" */

/** @type {Record<Connection, string>} */
const WORDS = { live: "Following changes", busy: "Working…", lost: "kiln view has stopped" };

/** @param {Connection} connection */
export function showConnection(connection) {
  const status = byId("status");
  if (status.className !== connection) Object.assign(status, { className: connection, textContent: WORDS[connection] });
}

/** @param {Problem[]} problems */
export function showProblemCount(problems) {
  const counts = ["error", "warning"].flatMap((wanted) => {
    const count = problems.filter(({ severity }) => severity === wanted).length;
    return count ? [counted(count, wanted)] : [];
  });
  Object.assign(byId("trouble"), { className: worstOf(problems) ?? "", textContent: counts.join(", ") || "No problems" });
}
