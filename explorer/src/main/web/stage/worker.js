/*
 * Reads frames and paints them, off the page's thread: however large a world is, the page is free
 * for clicks and keys. Only the newest frame is kept, and it is parsed only when it is painted.
 */
import { follow } from "../api/stream.js";
import { Camera } from "./camera.js";
import { Painter } from "./painter.js";
import { Scene } from "./scene.js";

/** @import { Box, Order, Plan, Report } from "./types.js" */

const camera = new Camera();
/** @type {Painter} */
let painter;
let ratio = 1;
let watching = new AbortController();
/** @type {{text: string, plan: Plan} | null} */
let arrived = null;
/** @type {Scene | null} */
let scene = null;
let frames = 0;
let paintAsked = false;
let selection = { id: /** @type {number | null} */ (null), follow: false };
/** Until the user moves the camera, it keeps everything in sight. */
let fitting = true;
/** Wherever entities have been since the last fit. It only grows, so the picture is calm.
 * @type {Box | null} */
let roamed = null;

/** @param {Report} report */
const tell = (report) => postMessage(report);

function askToPaint() {
  if (!paintAsked) {
    paintAsked = true;
    requestAnimationFrame(paint);
  }
}

function paint() {
  paintAsked = false;
  if (arrived) {
    scene = new Scene(JSON.parse(arrived.text), arrived.plan);
    arrived = null;
    frames++;
  }
  if (scene) {
    aim(scene);
    painter.paint(scene, selection.id, ratio);
    const { tick, total, ids, shades } = scene;
    const { x, y, scale } = camera;
    const range = shades && [shades.min, shades.max];
    tell({
      type: "painted",
      tick,
      total,
      shown: ids.length,
      frames,
      x,
      y,
      scale,
      placed: !fitting,
      range,
    });
  }
}

/** @param {Scene} shown */
function aim(shown) {
  const followed = selection.follow ? shown.ids.indexOf(selection.id ?? NaN) : -1;
  // In a view of the usual size, this keeps the corners clear of the count and the scale bar.
  const margin = Math.max(24, 0.07 * Math.min(camera.width, camera.height));
  if (fitting && shown.plan.bounds) {
    camera.fit(shown.plan.bounds, margin);
  } else if (fitting) {
    roamed = union(roamed, shown.extent());
    camera.fit(roamed ?? { left: -10, bottom: -10, right: 10, top: 10 }, margin);
  }
  if (Number.isFinite(shown.x[followed] + shown.y[followed])) {
    [camera.x, camera.y] = [shown.x[followed], shown.y[followed]];
  }
}

/** @param {Box | null} a @param {Box | null} b */
function union(a, b) {
  return a && b
    ? {
        left: Math.min(a.left, b.left),
        bottom: Math.min(a.bottom, b.bottom),
        right: Math.max(a.right, b.right),
        top: Math.max(a.top, b.top),
      }
    : (a ?? b);
}

/** @param {string} text a frame @param {Plan} plan */
function show(text, plan) {
  if (scene && scene.plan.roles.includes("x") !== plan.roles.includes("x")) {
    [scene, roamed] = [null, null];
  }
  arrived = { text, plan };
  askToPaint();
}

/** @param {{plan: Plan, url: string, headers: Record<string, string>}} order */
function watch({ plan, url, headers }) {
  watching.abort();
  watching = new AbortController();
  follow(url, headers, watching.signal, {
    events(events) {
      const frame = events.findLast(({ event }) => event === "frame");
      if (frame) {
        show(frame.data, plan);
      }
    },
    refused: (problem) => tell({ type: "refused", detail: problem.message }),
  });
}

addEventListener("message", (/** @type {MessageEvent<Order>} */ { data: order }) => {
  switch (order.type) {
    case "attach":
      painter = new Painter(order.canvas, camera);
      return;
    case "watch":
      return watch(order);
    case "show":
      return show(order.text, order.plan);
    case "rest":
      return watching.abort();
    case "pick":
      return tell({ type: "picked", id: scene && painter.pick(scene, order.x, order.y) });
    case "resize":
      [camera.width, camera.height, ratio] = [order.width, order.height, order.ratio];
      break;
    case "select":
      selection = order;
      break;
    case "pan":
      fitting = false;
      camera.pan(order.dx, order.dy);
      break;
    case "zoom":
      fitting = false;
      camera.zoom(order.factor, order.x, order.y);
      break;
    case "place":
      fitting = false;
      [camera.x, camera.y, camera.scale] = [order.x, order.y, order.scale];
      break;
    case "fit":
      [fitting, roamed] = [true, null];
      break;
  }
  askToPaint();
});
