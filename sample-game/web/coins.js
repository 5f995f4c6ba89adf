/** @typedef {{x: number, y: number}} Vec2 */
/** @typedef {{name: string, score: number}} Player */
/** @typedef {{ids: number[], columns: [Vec2[], (Player | null)[]]}} Frame */

const WORLD = "/api/worlds/coins";
const PIXELS_PER_UNIT = 15;

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const form = /** @type {HTMLFormElement} */ (document.querySelector("form"));
const scores = /** @type {HTMLElement} */ (document.querySelector("ol"));
const notice = /** @type {HTMLElement} */ (document.querySelector("[role=status]"));

/** This tab's entity, once it has joined. @type {number | undefined} */
let me;
/** @type {EventSource | undefined} */
let frames;
/** @type {Set<string>} */
const keysDown = new Set();
/** Requests go one after another, or a key's release could overtake its press. */
let requests = Promise.resolve();

/** @param {() => Promise<void>} request */
function enqueue(request) {
  requests = requests.then(request).catch((error) => {
    notice.textContent = error.message;
  });
}

/** @param {string} path @param {object} body */
function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return fetch(WORLD + path, { method: "POST", headers, body: JSON.stringify(body) });
}

/** @param {Response} response */
async function replyOf(response) {
  const reply = await response.json();
  if (!response.ok) {
    throw new Error(reply.detail);
  }
  notice.textContent = "";
  return reply;
}

async function join() {
  if (me === undefined) {
    const player = { name: new FormData(form).get("name") };
    const response = await post("/entities", { prefab: "player", components: { player } });
    [me] = (await replyOf(response)).ids;
    form.hidden = true;
  }
}

/** Sends the direction of the keys that are down, which also says that the player is still here. */
async function steer() {
  if (me === undefined) {
    return;
  }
  const down = (/** @type {string} */ arrow) => Number(keysDown.has(`Arrow${arrow}`));
  const heading = [down("Right") - down("Left"), down("Up") - down("Down")];
  const response = await post(`/rules/steer/run?self=${me}`, { heading });
  if (response.status === 404) {
    me = undefined;
    form.hidden = false;
    throw new Error("You were away for too long. Join again.");
  }
  await replyOf(response);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (me === undefined || !event.key.startsWith("Arrow")) {
    return;
  }
  event.preventDefault();
  if (!event.repeat) {
    keysDown[event.type === "keydown" ? "add" : "delete"](event.key);
    enqueue(steer);
  }
}

/** @param {Frame} frame */
function draw({ ids, columns: [positions, players] }) {
  pen.reset();
  pen.font = "14px system-ui";
  pen.textAlign = "center";
  positions.forEach((position, i) => {
    const player = players[i];
    const x = position.x * PIXELS_PER_UNIT;
    const y = canvas.height - position.y * PIXELS_PER_UNIT;
    pen.fillStyle = !player ? "gold" : ids[i] === me ? "lime" : "deepskyblue";
    pen.beginPath();
    pen.arc(x, y, (player ? 1 : 0.5) * PIXELS_PER_UNIT, 0, 2 * Math.PI);
    pen.fill();
    pen.fillText(player?.name ?? "", x, y - 1.4 * PIXELS_PER_UNIT);
  });
  const ranking = players.filter((player) => player !== null).sort((a, b) => b.score - a.score);
  scores.replaceChildren(
    ...ranking.map(({ name, score }) =>
      Object.assign(document.createElement("li"), { textContent: `${name}: ${score}` }),
    ),
  );
}

/** A browser has six connections for a host, so only a tab in sight keeps a stream open. */
function watch() {
  frames?.close();
  if (!document.hidden) {
    frames = new EventSource(`${WORLD}/frames?with=position&column=position&column=player&fps=30`);
    frames.addEventListener("frame", (event) => draw(JSON.parse(event.data)));
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  keysDown.clear();
  enqueue(join);
});
addEventListener("keydown", onKey);
addEventListener("keyup", onKey);
addEventListener("blur", () => {
  keysDown.clear();
  enqueue(steer);
});
document.addEventListener("visibilitychange", watch);
setInterval(() => enqueue(steer), 2000);
watch();
