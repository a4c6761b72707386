// The standings in large type.

import { request } from "../api.js";
import { element } from "../dom.js";
import { keepLive, playersUrl, showNotices, updateHtml } from "./status.js";

element("#address").textContent = `Join at ${playersUrl}`;
keepLive(async (contest) => {
  showNotices(contest.announcements.slice(0, 1));
  updateHtml(element("#standings"), (await request("GET", "standings?html")).html);
  return undefined;
});
