import type { Kem } from "../src/types.js";

/** One line of the harness's output. */
export type Reply = Record<string, unknown>;

/** What is checked and timed: an implementation of ours, or a peer in the same shape. */
export type Subject = Pick<Kem, "keygenDerand" | "encapsDerand" | "decaps">;

export interface Row {
  /** Makes so many calls. Inputs rotate. */
  repeat: (calls: number) => void;
  /** Whether it may be JavaScript, which takes longer than WebAssembly to reach its speed. */
  script?: boolean;
}

export interface Peers {
  describe(): { name: string; package: string; sets: string[]; flags: string; notes: string[] }[];
  load(id: string): Promise<Subject>;
}
