// What the engine answers (playground/engine/), and what the bundler supplies (playground/bundle/).

type Language = 'en' | 'zh';
/** Code in it stands between the characters 2 and 3. */
type Words = Record<Language, string>;
/** Scenario values by the name of their flag. */
type Settings = Record<string, string>;
/** The files of a request by their paths. Null is a folder. */
type Files = Record<string, string | Blob | null>;

interface Mistake { text: Words; line: number; steps?: Words }
interface Progress { unit: 'states' | 'runs' | 'faults' | 'submissions'; done: number; total: number }
interface Notice { progress?: Progress; settled?: Verdict }

interface Verdict { property: string; verdict: string; term: Words; label: Words; evidence: Words; page?: string; trace?: string }
interface Verdicts { verdicts: Verdict[]; facts: [Words, Words][]; caveats: Words[] }

interface LabInfo {
  name: string; title: Words; handout: Words; starter: string; settings: Settings; points: number; checks: { name: Words; points: number }[];
}
/** A built-in lab is a name alone, and a teacher's is the name of a file among the others. */
interface LabFiles { lab: string; files: Record<string, string> }
interface MarkLine {
  score: number; is_earned: boolean; is_provisional: boolean; is_skipped: boolean;
  reason: Words; next_steps: Words[]; mistake_line: number; steps?: Words; page?: string; trace?: string;
}
interface Marks { score: number; provisional: number; lines: MarkLine[]; sheet: number[] }
interface Submission { file: string; name?: string; id?: string; source: number[]; sheet?: number[] }

/** A design as the editor has it, with the scenario that the reader has set. */
interface Draft { name: string; source: string; settings: Settings }
interface Explained { name: string; term: Words; help: Words }

declare module 'locklab:content' {
  export const catalogue: {
    groups: { title: Words; designs: (Draft & { title: Words })[] }[];
    labs: LabInfo[];
    faults: Explained[];
    properties: Explained[];
    settings: { name: string; help: Words; choices: string[] }[];
  };
  /** By lab. Its markup is the project's own. */
  export const handouts: Record<string, { settings: Settings; parts: { label: Words; html: Words }[] }>;
  export const apiManual: Words;
  export const apiNames: { name: string; signature: string; help: Words }[];
  export const workerScript: string;
}

declare module 'locklab:engine' {
  const createEngine: import('./call.js').CreateEngine;
  export default createEngine;
}
