// The data in the page, as data.rs writes it. Scores are from White's side.

type Judgement = "excellent" | "good" | "inaccuracy" | "mistake" | "blunder";

interface Summary extends Record<Judgement, number> {
  accuracy: number | null;
  acpl: number | null;
}

interface Game {
  number: number;
  tags: Record<string, string | undefined>;
  result: string;
  provenance: string | null;
  /** White's and Black's. */
  sides: Summary[];
  /** The plies played before the start position; even if White is to move. */
  firstPly: number;
  /** Squares with their pieces, such as `a1Rb1N`. */
  start: string;
  /** Each move in SAN and in UCI form, and the squares that it changes: `Nf3 g1f3 g1.f3N`. */
  steps: string[];
  /** One for each step. */
  verdicts: { judgement: Judgement; reason: string | null }[];
  /** One more than there are steps. */
  positions: {
    score: string;
    /** White's chances, from 0 to 100. */
    win: number;
    lines: { score: string; steps: string[] }[];
    comment: string;
  }[];
}

interface Players {
  rows: { name: string; games: number; results: number[]; summary: Summary }[];
  partial: boolean;
}

/** An engine's line from the position after `from` moves, of which some steps are played. */
interface ShownLine {
  from: number;
  steps: string[];
  played: number;
}
