// What the page, its worker and the C code say to each other.

/** Texts by file name. */
type Files = Record<string, string>;

/** An entry of catalogue.json, which tools/web/catalogue.py writes. */
interface Example {
  name: string;
  group: string;
  title: string;
  summary: string;
  main: string; // the program's or the case's file
  files: Files;
  data: Record<string, string>; // the URLs of its files that are not text
  lesson?: string; // the URL of its page
  solution?: Files;
}

/** A request to tools/web/requests.c. The worker first writes the files, by their paths. */
interface Order {
  action: "open" | "check" | "advance" | "capture" | "set" | "draw" | "save";
  files?: Record<string, string | Uint8Array>;
  path?: string;
  solution?: string;
  keepFlow?: boolean;
  steps?: number;
  name?: string;
  value?: number;
  view?: number;
  slice?: number;
  result?: string; // a file that the reply brings back
}

/** Each action gives only some of these. */
interface Reply {
  step: number;
  time?: number; // in a case, in seconds
  error?: string;
  fatal?: boolean; // the worker is of no more use
  views: View[];
  view: number;
  parameters: Parameter[];
  steps?: number; // of a program
  frame?: Frame; // of a case
  panels: Panel[];
  launches: Launch[];
  count: number; // of launches, with those that were not recorded
  result: Uint8Array;
}

interface View { name: string; cells: number[]; slice: number }
interface Parameter { name: string; value: number; line: number }

/** Where the picture's bottom left corner lies in the world, the direction of its x axis, and its cell size. */
interface Frame { corner: number[]; along: number[]; cell: number }

/** Rows run from the top. The C code gives the arrays' addresses, which the worker replaces. */
interface Panel {
  label: string;
  width: number;
  height: number;
  values: Float32Array;
  pixels: Uint8ClampedArray;
  palette?: string[]; // unless it is in true colour
  bottom: number;
  top: number;
  unit: string;
  perUnit: number;
}

interface Texture { field: string; number: number; width: number; height: number; panels: Panel[] }
interface Launch { name: string; trace: string; source: string; inputs: Texture[]; targets: Texture[]; rectangles: number[][] }

// From other projects, which bring no types.
declare const CodeMirror: any;
declare const CompressionStream: any;
declare const DecompressionStream: any;
declare const OffscreenCanvas: any;
declare function createModule(): Promise<any>;
