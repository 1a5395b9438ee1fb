/** What one frame tells the worker about itself. */

/** A run of text, or an element that has a role. */
export interface Part {
  node: number;
  /** The text, or the element's name. */
  text: string;
  /** The depth of the deepest element that holds both this part and the one before. */
  join: number;
  role?: string;
  /** Something to act on, which is shown with a ref. */
  control?: true;
  value?: string;
  checked?: boolean | "mixed";
  /** Further words such as `disabled` or `expanded`. */
  state?: string;
  /** Other texts it answers to: its placeholder, visible text or test id. */
  aliases?: string[];
  /** It sits in something repeated, where a page may reuse the element for other data. */
  listed?: true;
  /** Its value is given in full by the lines after it. */
  follows?: true;
  /** Its name is only the start of the text that follows it. */
  excerpt?: true;
  /** A link, or the text after one, that is of one word with the part before it. */
  tight?: true;
  /** It is struck out. */
  struck?: true;
  /** It is in the element that the scan was asked to mark. */
  inside?: true;
}

export interface Line {
  parts: Part[];
  heading?: number;
  /** List indentation and marker. */
  prefix?: string;
  row?: "head" | "body";
  /** It is the rest of the line before, with no break between them. */
  continues?: true;
  inView?: true;
  modal?: true;
  alert?: true;
  /** For the line of an `<iframe>`: its frame id, or null until the two are linked. */
  child?: number | null;
  /** In a skim, lines are missing between the view and this one. */
  distant?: true;
}

/** A part of a large page that is far from the view, and that the worker keeps between scans. */
export interface Section {
  id: number;
  /** Where among the scan's lines it begins. */
  at: number;
  /** How many of them are its own. Without this, they are the ones that the worker kept. */
  length?: number;
}

/** What a skim left out. */
export interface Omitted {
  /** An estimate. */
  lines: number;
  headings: number;
}

/** The least that a skim must give. */
export interface SkimOptions {
  /** Characters, from the start of the view. */
  chars: number;
  /** Enough headings of the rest for a map of this size. */
  mapTokens: number;
}

export interface Scan {
  lines: Line[];
  secrets: string[];
  /** The frame is larger than a scan may be. */
  cut: boolean;
  /** The frame shows a PDF, whose text the scan does not have. */
  pdf?: true;
  /** What the server answered. */
  status?: number;
  /** Its address and title, if it holds no other frame. */
  sole?: { url: string; title: string };
  sections?: Section[];
  omitted?: Omitted;
}

export interface ScanOptions {
  /** Marks the parts of this node as `inside`. */
  within?: number;
  /** Starts counting changes from here. */
  watch: boolean;
  /** Of a huge list, the rows with these words are scanned too. `true` is for all of them. */
  sought?: string | true;
  /** The sections that the worker has kept. Without this, none is made. */
  kept?: number[];
  /** Lets a large page leave out what is far from the view. */
  skim?: SkimOptions;
}

export interface Point {
  x: number;
  y: number;
}
