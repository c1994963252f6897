// What the server sends. The Go types of the same names say what each member means.

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

export interface Step {
  type: string;
  id?: string;
  kind?: string;
  selector?: string;
  take?: string;
  from?: string;
  over?: string;
  as?: string;
  many?: boolean;
  steps?: Step[];
  else?: Step[];
  [key: string]: unknown;
}

export interface Transform {
  op: string;
  [key: string]: unknown;
}

export interface Rule {
  from?: string | string[];
  each?: string;
  transform?: Transform[];
}

export interface Field {
  type: string;
  key?: boolean;
  required?: boolean;
  onMissing?: string;
  generated?: string;
  [key: string]: unknown;
}

export interface Input {
  id: string;
  mode: string;
  start?: { url: string }[];
  steps: Step[];
  mapping: Record<string, Rule>;
  session?: { bootstrap?: unknown };
  vars?: JsonObject;
}

export interface Output {
  fields: Record<string, Field>;
  onMissing?: string;
}

export interface Workspace {
  folder: string;
  recipes: { file: string; id: string }[];
  allowedHosts: string[];
  hasDialog: boolean;
}

export interface RecipeFile {
  name: string;
  text: string;
  version: string;
  recipe: unknown;
}

export interface Problem {
  source?: string;
  path: string;
  line?: number;
  message: string;
}

export interface Pair {
  input: RecipeFile;
  output: RecipeFile;
  problems: Problem[];
  warnings: Problem[];
}

export interface Plan {
  id?: string;
  url: string;
  document: boolean;
  as?: string;
}

export interface FolderDocument {
  name: string;
  url: string;
  inRecipe: boolean;
}

export type Box = [x: number, y: number, width: number, height: number];

export interface Origin {
  page?: number;
  slide?: number;
  box?: Box;
  sheet?: string;
  cell?: string;
  path?: string;
  text?: string;
}

export interface Text {
  box: Box;
  text: string;
}

export interface Table {
  box: Box;
  cells: (Text & { row: number; col: number; rowEnd: number; colEnd: number })[];
}

export interface Slide {
  number: number;
  title: string;
  hidden: boolean;
  shapes: (Text & { title: boolean })[];
  tables: Table[];
  charts: (Text & { type: string; series: string[] })[];
}

export interface Deck {
  width: number;
  height: number;
  slides: Slide[];
}

export interface Source {
  key: string;
  name: string;
  url: string;
  kind: "pdf" | "workbook" | "deck" | "html" | "xml" | "json" | "text";
  format: string;
  pages?: number;
  sheets?: { name: string; hidden: boolean }[];
  deck?: Deck;
  warnings?: string[];
  responses?: { url: string; method: string; status: number }[];
  stopped?: string;
}

export type Cell = Text & { words: Text[] };

export interface Page {
  width: number;
  height: number;
  turn: number;
  rows: Cell[][];
  needsOcr: boolean;
}

export interface Layers {
  columns: Box[];
  running: Box[];
  tables: Table[];
}

export type Heading = Text & { level: number; page: number };

export interface Grid {
  rows: number;
  columns: number;
  merges: [row: number, col: number, rowEnd: number, colEnd: number][];
  hiddenColumns: boolean[];
  widths: number[];
}

export interface SheetRow {
  index: number;
  hidden?: boolean;
  cells: { text: string; figure?: boolean }[];
}

export interface PageData {
  title: string;
  step: Step;
  value: Json;
  json: boolean;
}

export interface Reading {
  value: Json;
  count: number;
  origins: Origin[];
  nodes: number[];
  error?: string;
}

export interface Guess {
  type: string;
  reason: string;
  transform?: Transform[];
}

export interface Offer extends Reading {
  chain: Step[];
  name: string;
  sentence: string;
  warning?: string;
  found: number;
  tried: number;
  member?: string;
  transform?: Transform[];
  fitsAll: boolean;
  guess: Guess;
}

export interface Rejection {
  field: string;
  reason: string;
}

export interface SampleRow {
  url: string;
  line: string;
  origins?: Record<string, Origin>;
  rejected?: Rejection;
  scope: JsonObject | null;
  mapping: Record<string, { from?: Json; steps: { op: string; value?: Json }[] }> | null;
  steps: Record<string, { path: string; skipped?: string; retried?: boolean; near?: string[] }>;
}

export interface Report {
  durationMs: number;
  recipes: { emitted: number; rejected: number; duplicates: number; stoppedBy?: string; error?: string }[];
  files?: { problems?: { error?: string }[] };
}

export interface PreviewRow extends FolderDocument {
  records: number;
  data?: JsonObject;
  origins?: Record<string, Origin>;
  doubts?: Record<string, string>;
  rejected?: Rejection;
  error?: string;
  accepted: boolean;
  changed: string[];
}

export interface Recording {
  steps: Step[] | null;
  secrets: string[] | null;
  next?: string;
}

export interface FormKey {
  name: string;
  doc: string;
  type: string;
  use?: string;
  enum?: string[];
  required: boolean;
  default?: Json;
  keys?: FormKey[];
}

export interface FormEntry {
  name: string;
  doc: string;
  keys: FormKey[];
}

export interface Definitions {
  step: FormKey[];
  steps: FormEntry[];
  extracts: FormEntry[];
  transforms: FormEntry[];
  field: FormKey[];
  types: FormEntry[];
}
