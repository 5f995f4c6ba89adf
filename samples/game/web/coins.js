import { join } from "/orrery/player.js";

/** @import { Player, Status } from "/orrery/player.js" */

const WORLD = "/api/worlds/coins";
const PIXELS_PER_UNIT = 15;
const REJOIN_MILLIS = 1000;

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const scores = /** @type {HTMLElement} */ (document.querySelector("ol"));
const notice = /** @type {HTMLElement} */ (document.querySelector("[role=status]"));

/** @type {Player | undefined} */
let me;
/** @type {Set<string>} */
const keysDown = new Set();
/** Where a finger or the mouse is held down, in units of the field. @type {number[] | undefined} */
let finger;
let lastHeading = "";

/** Joins as the player of this tab's ticket, or else as a new one. @param {string} name */
async function play(name) {
  try {
    me = await join(WORLD, {
      name,
      ticket: sessionStorage.getItem("ticket") ?? undefined,
      onChange: draw,
      onEmit: ({ data }) => (notice.textContent = `${data.name} has dug up a treasure.`),
      onStatus: (status) => showStatus(status, name),
    });
    sessionStorage.setItem("name", name);
    sessionStorage.setItem("ticket", me.ticket);
    form.hidden = true;
  } catch (refusal) {
    notice.textContent = /** @type {Error} */ (refusal).message;
    form.hidden = false;
  }
}

/** @param {Status} status @param {string} name */
function showStatus(status, name) {
  notice.textContent =
    status === "open" ? "" : status === "closed" ? "You play in another tab." : "Connecting…";
  lastHeading = "";
  if (status === "left") {
    me = undefined;
    setTimeout(() => play(name), REJOIN_MILLIS);
  } else if (status === "open") {
    steer();
  }
}

/** Sends the direction towards the finger, or that of the keys, if it has changed. */
function steer() {
  const here = me?.views.around?.get(me.entity);
  const down = (/** @type {string} */ arrow) => Number(keysDown.has(`Arrow${arrow}`));
  let heading = [down("Right") - down("Left"), down("Up") - down("Down")];
  if (finger && here) {
    const [dx, dy] = [finger[0] - here.x / 10, finger[1] - here.y / 10];
    const distance = Math.hypot(dx, dy);
    heading = distance < 1 ? [0, 0] : [dx, dy].map((axis) => Math.round((4 * axis) / distance));
  }
  if (me && `${heading}` !== lastHeading) {
    lastHeading = `${heading}`;
    me.call("steer", { heading }).catch(() => (lastHeading = ""));
  }
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (me && event.key.startsWith("Arrow")) {
    event.preventDefault();
    keysDown[event.type === "keydown" ? "add" : "delete"](event.key);
    steer();
  }
}

/** @param {PointerEvent} event */
function onPointer(event) {
  const unitsPerPixel = canvas.width / canvas.clientWidth / PIXELS_PER_UNIT;
  const at = [event.offsetX, canvas.clientHeight - event.offsetY];
  finger = event.buttons ? at.map((axis) => axis * unitsPerPixel) : undefined;
  steer();
}

/** @param {number} x @param {number} y @param {number} radius @param {string} color */
function disc(x, y, radius, color, label = "") {
  const [left, top] = [x * PIXELS_PER_UNIT, canvas.height - y * PIXELS_PER_UNIT];
  pen.fillStyle = color;
  pen.beginPath();
  pen.arc(left, top, radius * PIXELS_PER_UNIT, 0, 2 * Math.PI);
  pen.fill();
  const half = pen.measureText(label).width / 2;
  const above = top - (radius + 0.4) * PIXELS_PER_UNIT;
  pen.fillText(label, Math.min(Math.max(left, half), canvas.width - half), Math.max(above, 30));
}

function draw() {
  if (!me) {
    return;
  }
  const { entity, views } = me;
  const [here, secrets] = [views.around.get(entity), views.secrets.get(entity)];
  pen.reset();
  pen.font = `${(14 * canvas.width) / canvas.clientWidth}px system-ui`;
  pen.textAlign = "center";
  if (here && secrets) {
    disc(here.x / 10, here.y / 10, secrets.sight, "#24344a");
    disc(secrets.treasure.x, secrets.treasure.y, 0.7, "hotpink", "your treasure");
  }
  views.around.forEach(({ x, y, name }, id) => {
    const color = name === null ? "gold" : id === entity ? "lime" : "deepskyblue";
    disc(x / 10, y / 10, name === null ? 0.5 : 1, color, name ?? "");
  });
  scores.replaceChildren(
    ...[...views.scores.values()]
      .sort((a, b) => b.score - a.score)
      .map(({ name, score }) =>
        Object.assign(document.createElement("li"), { textContent: `${name}: ${score}` }),
      ),
  );
  steer();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  form.hidden = true;
  play(`${new FormData(form).get("name")}`);
});
addEventListener("keydown", onKey);
addEventListener("keyup", onKey);
addEventListener("blur", () => {
  keysDown.clear();
  steer();
});
canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
for (const type of /** @type {const} */ (["down", "move", "up", "cancel"])) {
  canvas.addEventListener(`pointer${type}`, onPointer);
}

const known = sessionStorage.getItem("name");
if (known) {
  form.hidden = true;
  play(known);
}
