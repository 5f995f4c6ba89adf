import { imageOfColors, imageOfShades, paintGround } from "./ground.js";
import { Raster } from "./raster.js";

/** @import { Camera } from "./camera.js" */
/** @import { Scene } from "./scene.js" */

// The stage is dark in both themes, so that a spec's colours need to suit only one ground.
const OUTSIDE = "#090d16";
const GROUND = "#0f1626";
const RULING = "#94a8d814";
const EDGE = "#94a8d840";
const INK = "#e6ebf5";
const ACCENT = "#ffc857";
const PARENT_LINE = "#9fb4e080";
const RELATION_LINE = "#5eead4c0";

const MOST_SHAPES = 6000;
const MOST_LABELS = 300;
const MOST_LINES = 20_000;
const MOST_HALOS = 100;
const REACH_PIXELS = 8;

/** Paints scenes, and tells what is under a pixel. */
export class Painter {
  #raster = new Raster();
  #pen;
  #camera;

  /** @param {OffscreenCanvas} canvas @param {Camera} camera */
  constructor(canvas, camera) {
    this.#pen = /** @type {OffscreenCanvasRenderingContext2D} */ (
      canvas.getContext("2d", { alpha: false })
    );
    this.#camera = camera;
  }

  /** @param {Scene} scene @param {number | null} selected an id @param {number} ratio */
  paint(scene, selected, ratio) {
    const [pen, camera] = [this.#pen, this.#camera];
    const [width, height] = [Math.round(camera.width * ratio), Math.round(camera.height * ratio)];
    if (pen.canvas.width !== width || pen.canvas.height !== height) {
      Object.assign(pen.canvas, { width, height });
    }
    pen.setTransform(ratio, 0, 0, ratio, 0, 0);
    const visible = this.#visible(scene);
    this.#space(scene);
    const cells = scene.shades
      ? imageOfShades(scene.shades)
      : scene.ground && imageOfColors(scene.ground, this.#raster);
    if (cells) {
      paintGround(pen, camera, scene.plan, cells);
    }
    if (scene.parents) {
      this.#lines(scene, scene.parents, PARENT_LINE, false);
    }
    if (scene.related) {
      this.#lines(scene, scene.related, RELATION_LINE, true);
    }
    if (visible.length > MOST_SHAPES) {
      pen.drawImage(this.#raster.paint(scene, visible, camera), 0, 0);
    } else {
      this.#shapes(scene, visible);
      this.#labels(scene, visible);
    }
    const lit = scene.lit ? visible.filter((i) => scene.lit?.[i]) : [];
    if (lit.length <= MOST_HALOS) {
      lit.forEach((i) => this.#ring(scene, i, 2, 1, `${INK}b0`));
    }
    const index = selected === null ? -1 : scene.ids.indexOf(selected);
    if (index >= 0) {
      this.#ring(scene, index, 6, 5, OUTSIDE);
      this.#ring(scene, index, 6, 2, ACCENT);
    }
  }

  /**
   * The id of the smallest entity under a pixel, or else of the nearest in reach.
   *
   * @param {Scene} scene @param {number} x @param {number} y
   */
  pick(scene, x, y) {
    const camera = this.#camera;
    let [best, least] = [-1, Infinity];
    for (const i of this.#visible(scene)) {
      const radius = scene.radius(i, camera.scale);
      const distance = Math.hypot(camera.screenX(scene.x[i]) - x, camera.screenY(scene.y[i]) - y);
      const cost = distance + radius;
      if (distance <= radius + REACH_PIXELS && cost <= least && scene.color(i) !== "transparent") {
        [best, least] = [i, cost];
      }
    }
    return best < 0 ? null : scene.ids[best];
  }

  /** @param {Scene} scene */
  #visible(scene) {
    const camera = this.#camera;
    const visible = [];
    for (let i = 0; i < scene.ids.length; i++) {
      const reach = 1.5 * scene.radius(i, camera.scale);
      const [x, y] = [camera.screenX(scene.x[i]), camera.screenY(scene.y[i])];
      if (x > -reach && x < camera.width + reach && y > -reach && y < camera.height + reach) {
        visible.push(i);
      }
    }
    return visible;
  }

  /** @param {Scene} scene */
  #space({ plan }) {
    const [pen, camera] = [this.#pen, this.#camera];
    const sight = camera.box();
    const space = plan.bounds ?? sight;
    const left = Math.max(-2, camera.screenX(space.left));
    const right = Math.min(camera.width + 2, camera.screenX(space.right));
    const top = Math.max(-2, camera.screenY(space.top));
    const bottom = Math.min(camera.height + 2, camera.screenY(space.bottom));
    pen.fillStyle = OUTSIDE;
    pen.fillRect(0, 0, camera.width, camera.height);
    if (left >= right || top >= bottom) {
      return;
    }
    pen.fillStyle = GROUND;
    pen.fillRect(left, top, right - left, bottom - top);

    const cells = plan.grid && !plan.hexagons && camera.scale >= 6;
    const step = cells ? 1 : 10 ** Math.ceil(Math.log10(24 / camera.scale));
    const shift = plan.grid ? -0.5 : 0;
    const gap = step * camera.scale;
    /** The first ruling from a pixel on. @param {number} from @param {number} origin */
    const first = (from, origin) => from + ((((origin - from) % gap) + gap) % gap);
    pen.fillStyle = RULING;
    for (let x = first(left, camera.screenX(shift)); x < right; x += gap) {
      pen.fillRect(Math.floor(x), top, 1, bottom - top);
    }
    for (let y = first(top, camera.screenY(shift)); y < bottom; y += gap) {
      pen.fillRect(left, Math.floor(y), right - left, 1);
    }
    if (plan.bounds) {
      pen.strokeStyle = EDGE;
      pen.lineWidth = 1;
      pen.strokeRect(left, top, right - left, bottom - top);
    }
  }

  /**
   * @param {Scene} scene
   * @param {(number | number[] | null)[]} ends the ids that each entity leads to
   * @param {string} color
   * @param {boolean} arrows
   */
  #lines(scene, ends, color, arrows) {
    const [pen, camera] = [this.#pen, this.#camera];
    pen.strokeStyle = color;
    pen.lineWidth = 1.25;
    let drawn = 0;
    for (let i = 0; i < ends.length && drawn < MOST_LINES; i++) {
      for (const id of [ends[i] ?? []].flat()) {
        const j = scene.indexOf(id);
        if (j === undefined || drawn++ >= MOST_LINES) {
          continue;
        }
        const [x0, y0] = [camera.screenX(scene.x[i]), camera.screenY(scene.y[i])];
        const [x1, y1] = [camera.screenX(scene.x[j]), camera.screenY(scene.y[j])];
        pen.beginPath();
        pen.moveTo(x0, y0);
        pen.lineTo(x1, y1);
        const [length, short] = [Math.hypot(x1 - x0, y1 - y0), scene.radius(j, camera.scale) + 2];
        if (arrows && length > short + 12) {
          const [dx, dy] = [(x1 - x0) / length, (y1 - y0) / length];
          const [x, y] = [x1 - dx * short, y1 - dy * short];
          pen.moveTo(x - 7 * dx - 4 * dy, y - 7 * dy + 4 * dx);
          pen.lineTo(x, y);
          pen.lineTo(x - 7 * dx + 4 * dy, y - 7 * dy - 4 * dx);
        }
        pen.stroke();
      }
    }
  }

  /** @param {Scene} scene @param {number[]} visible */
  #shapes(scene, visible) {
    const [pen, camera] = [this.#pen, this.#camera];
    // Large things go under small ones.
    const order = scene.sizes
      ? visible.toSorted((a, b) => scene.radius(b, camera.scale) - scene.radius(a, camera.scale))
      : visible;
    let color = "";
    for (const i of order) {
      if (scene.color(i) !== color) {
        color = scene.color(i);
        // A canvas ignores a colour that it cannot read.
        pen.fillStyle = "gray";
        pen.fillStyle = color;
      }
      pen.globalAlpha = scene.lit && !scene.lit[i] ? 0.18 : 1;
      const [x, y] = [camera.screenX(scene.x[i]), camera.screenY(scene.y[i])];
      const radius = scene.radius(i, camera.scale);
      const heading = scene.heading(i);
      pen.beginPath();
      if (heading !== null) {
        const [dx, dy] = [radius * Math.cos(heading), -radius * Math.sin(heading)];
        pen.moveTo(x + 1.4 * dx, y + 1.4 * dy);
        pen.lineTo(x - dx - 0.85 * dy, y - dy + 0.85 * dx);
        pen.lineTo(x - 0.45 * dx, y - 0.45 * dy);
        pen.lineTo(x - dx + 0.85 * dy, y - dy - 0.85 * dx);
      } else if (scene.plan.grid && scene.worldRadius(i) >= 0.5) {
        // Whole pixels, so that neighbours meet with no seam.
        const [left, top] = [Math.round(x - radius), Math.round(y - radius)];
        pen.rect(left, top, Math.round(x + radius) - left, Math.round(y + radius) - top);
      } else {
        pen.arc(x, y, radius, 0, 2 * Math.PI);
      }
      pen.fill();
    }
    pen.globalAlpha = 1;
  }

  /** @param {Scene} scene @param {number[]} visible */
  #labels(scene, visible) {
    const [pen, camera, labels] = [this.#pen, this.#camera, scene.labels];
    const named = labels ? visible.filter((i) => labels[i] !== null && labels[i] !== "") : [];
    if (!labels || named.length > MOST_LABELS) {
      return;
    }
    pen.font = "12px Inter, system-ui, sans-serif";
    pen.textAlign = "center";
    pen.lineJoin = "round";
    pen.lineWidth = 3;
    pen.strokeStyle = `${OUTSIDE}c0`;
    pen.fillStyle = INK;
    for (const i of named) {
      const label = labels[i];
      const text = (typeof label === "object" ? JSON.stringify(label) : `${label}`).slice(0, 60);
      const x = camera.screenX(scene.x[i]);
      const y = camera.screenY(scene.y[i]) - scene.radius(i, camera.scale) - 9;
      pen.strokeText(text, x, y);
      pen.fillText(text, x, y);
    }
  }

  /**
   * @param {Scene} scene @param {number} i
   * @param {number} gap @param {number} width @param {string} color
   */
  #ring(scene, i, gap, width, color) {
    const [pen, camera] = [this.#pen, this.#camera];
    const radius = scene.radius(i, camera.scale) + gap;
    pen.strokeStyle = color;
    pen.lineWidth = width;
    pen.beginPath();
    pen.arc(camera.screenX(scene.x[i]), camera.screenY(scene.y[i]), radius, 0, 2 * Math.PI);
    pen.stroke();
  }
}
