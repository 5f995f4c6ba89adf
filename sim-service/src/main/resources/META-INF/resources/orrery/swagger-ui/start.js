// Shows the OpenAPI document, first asking for a token if the service wants one.

const login = /** @type {HTMLFormElement} */ (document.getElementById("login"));
const field = /** @type {HTMLInputElement} */ (document.getElementById("token"));
const reason = /** @type {HTMLElement} */ (document.getElementById("reason"));

/** @param {string} token empty for none */
async function show(token) {
  const reply = await fetch("../openapi.json", { headers: token ? { Authorization: `Bearer ${token}` } : {} });
  login.hidden = reply.ok;
  if (!reply.ok) {
    reason.textContent =
      reply.status !== 401
        ? `The document cannot be loaded: the service answered ${reply.status}.`
        : token
          ? "The service does not know this token."
          : "This service asks for a token.";
    return;
  }
  const spec = await reply.json();
  // A proxy may have put the service under a path that the service itself does not know.
  spec.servers = [{ url: new URL("../..", location.href).href.replace(/\/$/, "") }];
  const ui = SwaggerUIBundle({
    spec,
    dom_id: "#api",
    deepLinking: true,
    validatorUrl: null,
    onComplete: () => token && ui.preauthorizeApiKey("token", token),
  });
}

login.addEventListener("submit", (event) => {
  event.preventDefault();
  show(field.value.trim());
});
show("");
