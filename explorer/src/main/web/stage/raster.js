/** @import { Camera } from "./camera.js" */
/** @import { Scene } from "./scene.js" */

const MOST_PIXELS = 12_000_000;
const MOST_COLORS = 4096;

/** Paints a crowd as discs, straight into pixels: a canvas call for each would take far longer. */
export class Raster {
  #layer = context(1, 1);
  #swatch = context(1, 1);
  #image = new ImageData(1, 1);
  /** @type {Map<string, number>} */
  #pixels = new Map();

  /**
   * @param {Scene} scene
   * @param {number[]} visible
   * @param {Camera} camera
   * @returns {OffscreenCanvas} with a pixel for each CSS pixel
   */
  paint(scene, visible, camera) {
    const [width, height] = [Math.ceil(camera.width), Math.ceil(camera.height)];
    if (this.#image.width !== width || this.#image.height !== height) {
      this.#image = new ImageData(width, height);
      this.#layer = context(width, height);
    }
    const pixels = new Uint32Array(this.#image.data.buffer).fill(0);
    const largest = Math.sqrt(MOST_PIXELS / visible.length / Math.PI);
    let [color, pixel] = ["", 0];
    for (const lit of scene.lit ? [false, true] : [true]) {
      for (const i of visible) {
        if (scene.lit && Boolean(scene.lit[i]) !== lit) {
          continue;
        }
        if (scene.color(i) !== color) {
          color = scene.color(i);
          pixel = this.pixelOf(color);
        }
        if (pixel >>> 24 === 0) {
          continue;
        }
        const ink = lit ? pixel : (pixel & 0xffffff) | 0x28000000;
        const [x, y] = [camera.screenX(scene.x[i]), camera.screenY(scene.y[i])];
        // At this radius a disc always covers the middle of a pixel.
        const radius = Math.max(0.71, Math.min(largest, scene.radius(i, camera.scale)));
        const lastRow = Math.min(height, Math.round(y + radius));
        for (let row = Math.max(0, Math.round(y - radius)); row < lastRow; row++) {
          const half = Math.sqrt(radius * radius - (row + 0.5 - y) ** 2);
          const end = row * width + Math.min(width, Math.round(x + half));
          for (let at = row * width + Math.max(0, Math.round(x - half)); at < end; at++) {
            pixels[at] = ink;
          }
        }
      }
    }
    this.#layer.putImageData(this.#image, 0, 0);
    return this.#layer.canvas;
  }

  /** Lets the canvas read the CSS. @param {string} color */
  pixelOf(color) {
    let pixel = this.#pixels.get(color);
    if (pixel === undefined) {
      this.#swatch.clearRect(0, 0, 1, 1);
      this.#swatch.fillStyle = "gray";
      this.#swatch.fillStyle = color;
      this.#swatch.fillRect(0, 0, 1, 1);
      pixel = new Uint32Array(this.#swatch.getImageData(0, 0, 1, 1).data.buffer)[0];
      if (this.#pixels.size >= MOST_COLORS) {
        this.#pixels.clear();
      }
      this.#pixels.set(color, pixel);
    }
    return pixel;
  }
}

/** @param {number} width @param {number} height */
export function context(width, height) {
  return /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })
  );
}
