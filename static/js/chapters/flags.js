import { hooks } from "../hooks.js";
import { lesson } from "../lesson.js";

hooks.historySettings.push("flags");

window.flagpca = {
  ...window.flagpca,
  async setFlags(codes) {
    await lesson.getValue({ type: "set", part: "flags", texts: { flags: `${codes}`, pick: "" } });
  },
};
