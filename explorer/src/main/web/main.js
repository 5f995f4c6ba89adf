import { render } from "preact";
import { SweepPage } from "./experiment/sweep-page.js";
import { HomePage } from "./home/home-page.js";
import { address } from "./ui/address.js";
import { emptyPage } from "./ui/frame.js";
import { useCell } from "./ui/hooks.js";
import { html } from "./ui/html.js";
import { WorldPage } from "./world/world-page.js";

function Explorer() {
  const { page, name, options } = useCell(address);
  const Page = page === "worlds" ? WorldPage : page === "sweeps" ? SweepPage : null;
  if (page === "") {
    return html`<${HomePage} />`;
  }
  return Page && /^[A-Za-z0-9][\w-]*$/.test(name)
    ? html`<${Page} key=${name} name=${name} options=${options} />`
    : emptyPage({ message: "This address names no world or sweep." });
}

render(html`<${Explorer} />`, /** @type {HTMLElement} */ (document.getElementById("explorer")));
