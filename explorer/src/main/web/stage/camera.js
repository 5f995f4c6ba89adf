/** @import { Box } from "./types.js" */

/** Maps world units, with y up, to CSS pixels, with y down. */
export class Camera {
  width = 1;
  height = 1;
  /** The point of the world that is in the middle. */
  x = 0;
  y = 0;
  scale = 1;

  /** @param {number} x */
  screenX(x) {
    return this.width / 2 + (x - this.x) * this.scale;
  }

  /** @param {number} y */
  screenY(y) {
    return this.height / 2 - (y - this.y) * this.scale;
  }

  /** What is in sight. @returns {Box} */
  box() {
    const [dx, dy] = [this.width / 2 / this.scale, this.height / 2 / this.scale];
    return { left: this.x - dx, right: this.x + dx, bottom: this.y - dy, top: this.y + dy };
  }

  /** @param {Box} box @param {number} margin in pixels */
  fit({ left, bottom, right, top }, margin) {
    this.x = (left + right) / 2;
    this.y = (bottom + top) / 2;
    const scale = Math.min(
      Math.max(1, this.width - 2 * margin) / (right - left),
      Math.max(1, this.height - 2 * margin) / (top - bottom),
    );
    this.scale = Number.isFinite(scale) && scale > 0 ? scale : 20;
  }

  /** @param {number} dx @param {number} dy */
  pan(dx, dy) {
    this.x -= dx / this.scale;
    this.y += dy / this.scale;
  }

  /** Keeps what is under a pixel there. @param {number} factor */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const [dx, dy] = [x - this.width / 2, y - this.height / 2];
    this.pan(-dx, -dy);
    this.scale = Math.min(1e12, Math.max(1e-15, this.scale * factor));
    this.pan(dx, dy);
  }
}
