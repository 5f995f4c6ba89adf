/** What surrounds every page. */
import { useState } from "preact/hooks";
import { connected, forgetToken, setToken, token, tokenWanted } from "../api/client.js";
import { useCell } from "./hooks.js";
import { html, submitted } from "./html.js";
import { iconButton } from "./icons.js";
import { Dialog, labelled, refusal } from "./parts.js";
import { switchTheme } from "./theme.js";

/** @param {{children?: import("./html.js").Children}} props */
export function TopBar({ children }) {
  const [bearer, online, locked] = [useCell(token), useCell(connected), useCell(tokenWanted)];
  return html`
    <header class="top">
      <a class="brand" href="#/" aria-label="Orrery: all worlds">
        <img src="icon.svg" alt="" width="26" height="26" /><span>Orrery</span>
      </a>
      ${children}
      <div class="row end">
        ${bearer && iconButton("key", "Forget the token", forgetToken)}
        ${iconButton("theme", "Switch between light and dark", switchTheme)}
      </div>
    </header>
    ${
      !online &&
      html`<p class="banner warning" role="alert">
        The connection to the service is lost. Trying again…
      </p>`
    }
    ${locked && html`<${TokenDialog} refused=${Boolean(bearer)} />`}
  `;
}

/** @param {{refused: boolean}} props */
function TokenDialog({ refused }) {
  const [complaint, setComplaint] = useState(refused ? "The service refused that token." : "");
  const onSubmit = submitted(({ secret, remember }) => {
    // Anything else cannot be sent in a header.
    if (/^[!-~]+$/.test(secret.trim())) {
      setToken(secret.trim(), remember ? "browser" : "tab");
    } else {
      setComplaint("A token has only ASCII letters, digits and marks, with no space.");
    }
  });
  return html`<${Dialog} title="This service needs a token">
    <form class="stack" onSubmit=${onSubmit}>
      <p>A read token lets you watch. A write token lets you steer as well.</p>
      ${labelled("Token", { name: "secret", type: "password", required: true, autofocus: true })}
      <label class="row"
        ><input type="checkbox" name="remember" />Remember it in this browser</label
      >
      ${complaint && refusal({ message: complaint })}
      <div class="actions"><button class="primary">Continue</button></div>
    </form>
  <//>`;
}

/** A page with nothing to show but the reason. @param {{message: string} | undefined} problem */
export const emptyPage = (problem) =>
  html`<${TopBar} />
    <main class="page">
      ${
        problem &&
        html`<h1>Nothing here</h1>
          ${refusal(problem)}
          <p><a href="#/">See all worlds</a></p>`
      }
    </main>`;
