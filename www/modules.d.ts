/** A module bundled into one string, to start a Worker from where no second file can be loaded. */
declare module "*?source" {
  const source: string;
  export default source;
}

declare module "svg-to-pdfkit" {
  interface Options {
    width: number;
    height: number;
    assumePt: boolean;
    fontCallback(family: string, isBold: boolean): string;
  }
  export default function drawSvgInPdf(document: object, svg: string, x: number, y: number, options: Options): void;
}

/** A style sheet, imported with `{ type: "text" }`. */
declare module "*.css" {
  const text: string;
  export default text;
}
