import sharp, { type Sharp } from "sharp";
import { getBackgroundColor } from "../draw/svg.js";
import { limitScale, type Size } from "../embed/pictures/picture.js";
import { convertTextToPaths } from "./outlines.js";

// No picture is rasterized twice.
sharp.cache(false);

/** Returns a pipeline that rasterizes `svg` at `size` times at most `maxScale`. Its background fills any uncovered area. */
export function rasterizeSvg(svg: string, size: Size, maxScale: number): Sharp {
  const scale = limitScale(size, maxScale);
  const [width, height] = [Math.floor(size.width * scale), Math.floor(size.height * scale)];
  const root = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">`;
  const background = `<rect width="${width}" height="${height}" fill="${getBackgroundColor(svg)}"/>`;
  return sharp(Buffer.from(`${root}${background}<g transform="scale(${scale})">${convertTextToPaths(svg)}</g></svg>`));
}
