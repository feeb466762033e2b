import { render } from "preact";
import { app } from "./state/app.ts";
import { onKey } from "./state/keys.ts";
import { onRedraw } from "./state/redraw.ts";
import { App } from "./view/app.tsx";

const root = document.body.appendChild(document.createElement("div"));
onRedraw(() => render(<App />, root));
addEventListener("keydown", onKey);
void app.start();
