// What cli/publish/page.py writes, and the parts of docs/results.schema.json that the page fills.

export interface Rules {
  operations: string[];
  workers: number;
  rounds: number;
  /** Rows tie up to this gap, and where their ratio's interval holds 1. */
  tie: number;
  /** Rows that only one worker timed tie under this gap. */
  tie_without_interval: number;
  /** That of a ratio's interval. */
  confidence: number;
  /** The first row of this operation is timed twice. If the two do not tie, there is a warning. */
  twin_operation: string;
  /** The constants of reports/calm.py. */
  calm: { loose: number; tight: number; steady_share: number; enough_rounds: number };
  /** A clock that ticks more slowly than this, in ms, gets a warning. */
  coarse_step: number;
  most_failures: number;
}

export interface Plan {
  format: number;
  version: string;
  commit: string;
  build: { name: string };
  sets: Record<string, { family: string }>;
  levels: Record<string, number>;
  rules: Rules;
  ids: string[];
}

export interface Call {
  case: string;
  operation: string;
  inputs: string[];
  outputs: Record<string, string>;
  refused: boolean;
}

export interface Checks {
  known: { method: string; calls: Call[]; seed: string; digest: string };
  corners: { method: string; calls: Call[] };
}

export interface Check {
  passed: boolean;
  method: string;
  cases: number;
  failures: string[];
}

/** By worker, then by round, in ns. */
export type Samples = number[][];

export interface Row {
  kind: "kem";
  id: string;
  operation: string;
  check: Check;
  samples: Samples;
}

export interface Run {
  state: Record<string, string>;
  warnings: string[];
  rows: Row[];
  controls?: { twin_id: string; twin_operation: string; twin: Samples; fixed: Samples };
}
