/** Where the cells of a space lie in the picture. */

/** How far apart the rows of hexagons are, whose middles are 1 apart. */
export const HEX_ROW = Math.sqrt(3) / 2;

/** The row of the hexagon in which a point lies. @param {number} x @param {number} y */
export function hexRow(x, y) {
  const below = Math.floor(y / HEX_ROW);
  const across = x - (below & 1) / 2;
  const dx = Math.abs(across - Math.round(across));
  const dy = y - below * HEX_ROW;
  // The middles of the row above are half a cell to the side.
  return dx * dx + dy * dy <= (0.5 - dx) ** 2 + (HEX_ROW - dy) ** 2 ? below : below + 1;
}

/** @param {number} x @param {number} row */
export const hexColumn = (x, row) => Math.round(x - (row & 1) / 2);

/** The cell in which a point of the picture lies.
 * @param {import("./types.js").Plan} plan @param {number} x @param {number} y */
export function cellAt({ grid, hexagons }, x, y) {
  const row = hexRow(x, y);
  return hexagons ? [hexColumn(x, row), row] : [x, y].map(grid ? Math.round : Math.floor);
}
