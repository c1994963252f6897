import { createRoot } from "react-dom/client";
import { App } from "./shell/App";
import { listenToKeys } from "./shell/keys";
import { Recovery } from "./shell/Recovery";
import { applyTheme } from "./shell/theme";
import { watch } from "./state/agent";
import { hasUnsavedWork } from "./state/recipe";
import { attempt } from "./state/store";
import { poll, start } from "./state/workspace";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/canvas.css";
import "./styles/chip.css";
import "./styles/sheet.css";
import "./styles/page.css";
import "./styles/editor.css";
import "./styles/results.css";

applyTheme();
listenToKeys();
createRoot(document.getElementById("root") as HTMLElement).render(
  <Recovery>
    <App />
  </Recovery>,
);

void attempt(start()).then(watch);
// A failed look at the disk is no news: the toolbar says when Studio has stopped.
setInterval(() => document.hidden || poll().catch(() => undefined), 2000);
addEventListener("beforeunload", (event) => hasUnsavedWork() && event.preventDefault());
