// The browser tests, in one process so that they share one build and one of each browser.
import { after, describe } from "node:test";
import { bestTests } from "./best.js";
import { editorTests } from "./editor.js";
import { fightTests } from "./fights.js";
import { figureTests } from "./figures.js";
import { fileTests } from "./files.js";
import { closeBrowsers } from "./scenario.js";

describe("the workbench", { concurrency: 2 }, () => {
  after(closeBrowsers);
  fileTests();
  editorTests();
  fightTests();
  figureTests();
  bestTests();
});
