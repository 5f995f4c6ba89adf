import { context } from "./raster.js";

/** @import { Camera } from "./camera.js" */
/** @import { Raster } from "./raster.js" */
/** @import { Plan } from "./types.js" */

/** How far apart the rows of hexagons are, whose middles are 1 apart. */
export const HEX_ROW = Math.sqrt(3) / 2;
/** The corners of a hexagon, from its middle. */
const CORNERS = [0, 1, 2, 3, 4, 5].map((i) => [
  Math.sin((i * Math.PI) / 3) / Math.sqrt(3),
  Math.cos((i * Math.PI) / 3) / Math.sqrt(3),
]);
/** A hexagon of fewer pixels cannot be told from a square. */
const SMALLEST_HEXAGON = 4;

/**
 * Paints a colour for each cell of the space.
 *
 * @param {OffscreenCanvasRenderingContext2D} pen
 * @param {Camera} camera
 * @param {Raster} raster
 * @param {Plan} plan
 * @param {(string | null)[][]} rows with y = 0 first
 */
export function paintGround(pen, camera, raster, plan, rows) {
  if (plan.hexagons && camera.scale >= SMALLEST_HEXAGON) {
    return paintHexagons(pen, camera, rows);
  }
  const [width, height] = [rows[0].length, rows.length];
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  rows.forEach((row, y) =>
    row.forEach((color, x) => {
      pixels[(height - 1 - y) * width + x] = raster.pixelOf(color ?? "transparent");
    }),
  );
  const cells = context(width, height);
  cells.putImageData(image, 0, 0);
  const shift = plan.grid ? -0.5 : 0;
  const rowHeight = plan.hexagons ? HEX_ROW : 1;
  pen.imageSmoothingEnabled = camera.scale < 1;
  pen.drawImage(
    cells.canvas,
    camera.screenX(shift),
    camera.screenY((height + shift) * rowHeight),
    width * camera.scale,
    height * rowHeight * camera.scale,
  );
  pen.imageSmoothingEnabled = true;
}

/** @param {OffscreenCanvasRenderingContext2D} pen @param {Camera} camera @param {(string | null)[][]} rows */
function paintHexagons(pen, camera, rows) {
  const { left, right, bottom, top } = camera.box();
  // Half a pixel more leaves no seam between neighbours.
  const size = camera.scale + 0.5;
  const lastRow = Math.min(rows.length - 1, top / HEX_ROW + 1);
  const lastColumn = Math.min(rows[0].length - 1, right + 1);
  for (let y = Math.max(0, Math.floor(bottom / HEX_ROW)); y <= lastRow; y++) {
    for (let x = Math.max(0, Math.floor(left - 1)); x <= lastColumn; x++) {
      const [across, down] = [camera.screenX(x + (y % 2) / 2), camera.screenY(y * HEX_ROW)];
      // A canvas ignores a colour that it cannot read.
      pen.fillStyle = "gray";
      pen.fillStyle = rows[y][x] ?? "transparent";
      pen.beginPath();
      CORNERS.forEach(([dx, dy]) => pen.lineTo(across + dx * size, down + dy * size));
      pen.fill();
    }
  }
}
