// What cli/publish/page.py writes, and the parts of docs/results.schema.json that the page fills.

export interface Plan {
  format: number;
  version: string;
  commit: string;
  build: { name: string };
  sets: Record<string, { family: string }>;
  levels: Record<string, number>;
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
