/** Paints what lies under the entities: the view's colour of each cell, or the shades of a layer. */
import { HEX_ROW, hexColumn, hexRow } from "./cells.js";
import { context } from "./raster.js";

/** @import { Camera } from "./camera.js" */
/** @import { Raster } from "./raster.js" */
/** @import { Plan, Shades } from "./types.js" */

/** From a layer's lowest value to its highest. It begins dark, so that entities stand out. */
export const RAMP = ["#0f1626", "#173f5f", "#1c6e6b", "#4f9d4a", "#c9c43f"];
const HIGHEST_SHADE = 254;
/** A hexagon of fewer pixels cannot be told from a square. */
const SMALLEST_HEXAGON = 4;

/** @type {Uint32Array | undefined} */
let palette;

function makePalette() {
  const strip = context(256, 1);
  const gradient = strip.createLinearGradient(0.5, 0, HIGHEST_SHADE + 0.5, 0);
  RAMP.forEach((color, i) => gradient.addColorStop(i / (RAMP.length - 1), color));
  strip.fillStyle = gradient;
  strip.fillRect(0, 0, HIGHEST_SHADE + 1, 1);
  // The last shade is for what is not a finite number.
  strip.fillStyle = "#ff5fa2";
  strip.fillRect(HIGHEST_SHADE + 1, 0, 1, 1);
  return new Uint32Array(strip.getImageData(0, 0, 256, 1).data.buffer);
}

/** A pixel for each cell, with y = 0 first. @param {Shades} shades */
export function imageOfShades({ width, height, cells }) {
  const colors = (palette ??= makePalette());
  const image = new ImageData(width, height);
  const [pixels, bytes] = [new Uint32Array(image.data.buffer), atob(cells)];
  for (let i = 0; i < pixels.length; i++) {
    pixels[i] = colors[bytes.charCodeAt(i)];
  }
  return image;
}

/** The same for rows of CSS colours. @param {(string | null)[][]} rows @param {Raster} raster */
export function imageOfColors(rows, raster) {
  const image = new ImageData(rows[0].length, rows.length);
  const pixels = new Uint32Array(image.data.buffer);
  rows.forEach((row, y) =>
    row.forEach((color, x) => {
      pixels[y * image.width + x] = raster.pixelOf(color ?? "transparent");
    }),
  );
  return image;
}

/** @param {OffscreenCanvasRenderingContext2D} pen @param {Camera} camera @param {Plan} plan @param {ImageData} cells */
export function paintGround(pen, camera, plan, cells) {
  if (plan.hexagons && camera.scale >= SMALLEST_HEXAGON) {
    return pen.drawImage(canvasOf(hexagonsOf(camera, cells)), 0, 0);
  }
  const shift = plan.grid ? -0.5 : 0;
  const rowHeight = plan.hexagons ? HEX_ROW : 1;
  pen.save();
  pen.imageSmoothingEnabled = camera.scale < 1;
  pen.translate(camera.screenX(shift), camera.screenY(shift * rowHeight));
  pen.scale(camera.scale, -camera.scale * rowHeight);
  pen.drawImage(canvasOf(cells), 0, 0);
  pen.restore();
}

/** @param {ImageData} image */
function canvasOf(image) {
  const layer = context(image.width, image.height);
  layer.putImageData(image, 0, 0);
  return layer.canvas;
}

/** Looks up the cell of each pixel in sight, which takes the same time however many cells there are.
 * @param {Camera} camera @param {ImageData} cells */
function hexagonsOf(camera, cells) {
  const image = new ImageData(Math.ceil(camera.width), Math.ceil(camera.height));
  const [pixels, colors] = [image, cells].map(({ data }) => new Uint32Array(data.buffer));
  const { left, top } = camera.box();
  const [{ width, height }, columns, rows, step] = [
    image,
    cells.width,
    cells.height,
    1 / camera.scale,
  ];
  for (let down = 0; down < height; down++) {
    const y = top - (down + 0.5) * step;
    for (let across = 0; across < width; across++) {
      const x = left + (across + 0.5) * step;
      const row = hexRow(x, y);
      const column = hexColumn(x, row);
      if (row >= 0 && row < rows && column >= 0 && column < columns) {
        pixels[down * width + across] = colors[row * columns + column];
      }
    }
  }
  return image;
}
