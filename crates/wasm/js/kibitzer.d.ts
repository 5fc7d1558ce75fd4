export interface EngineOptions {
  /** The bytes of a Stockfish or Kibitzer network. The default is built in. */
  network?: Uint8Array;
  /** The transposition table's size in MiB. The default is 16. */
  hash?: number;
}

export interface PositionOptions {
  /** Played from the FEN first, in UCI form or SAN. They count for repetitions. */
  moves?: string[];
  /** Writes castling as the king taking its rook. */
  chess960?: boolean;
  /** Ends the call at once. The promise is rejected, and the engine forgets its searches. */
  signal?: AbortSignal;
}

export interface SearchOptions extends PositionOptions {
  nodes?: number;
  depth?: number;
  milliseconds?: number;
  /** How many of the best moves get a line. */
  multipv?: number;
  /** Called after each iteration. */
  onProgress?: (result: SearchResult) => void;
}

export interface JudgeOptions extends PositionOptions {
  /** For each position, as in a review. The default is 48,000. */
  nodes?: number;
}

export interface DiagramOptions extends PositionOptions {
  /** Puts Black at the bottom. */
  flip?: boolean;
  /** Between squares such as `e2`, and green unless it is said. One without `to` is a ring. */
  arrows?: { from: string; to?: string; color?: "green" | "red" | "blue" }[];
}

/**
 * For the side to move: centipawns; the moves to a mate, negative if it is mated; or one more than the
 * plies to a position that endgame tables call won, negative if it is lost. The side that has just
 * mated has `{ mating: 0 }`, which only a verdict's `after` can be.
 */
export type Score = { cp: number } | { mate: number } | { table: number } | { mating: 0 };

export interface Line {
  score: Score;
  /** Win, draw and loss, per mille. */
  wdl: [number, number, number];
  /** In UCI form; `null` if no move is legal. */
  best: string | null;
  pv: string[];
}

export interface SanLine extends Line {
  /** The whole line in SAN with move numbers. */
  san: string;
}

/** Of one move. Scores are for the side that made it. */
export interface Verdict {
  judgement: Judgement;
  before: Score;
  after: Score;
  winPercentLoss: number;
  /** Such as `sacrifice` and `only move`. */
  remarks: string[];
  /** Why it is an error, or what it wins or saves, where there is something to say. */
  why: string | null;
  /** For an error: what to play instead. */
  better: SanLine | null;
  /** For an error: how it is punished, with the score for the opponent. */
  refutation: SanLine | null;
}

export interface Threat {
  /** A sentence, such as `Threatens mate by Qxf7#.` */
  text: string;
  /** The opponent's line after a pass, with their score. */
  line: SanLine;
}

export interface SearchResult extends SanLine {
  alternatives: SanLine[];
  /** `table` if endgame tables prove the result. */
  source: "search" | "table";
  depth: number;
  nodes: number;
  milliseconds: number;
}

/** A position as the review page's scripts take it. A step is like `Nf3 g1f3 g1.f3N`. */
export interface Exploration {
  /** A step for each legal move. */
  choices: string[];
  /** From White's side, as people read it; `null` without a search. */
  score: string | null;
  lines: { score: string; steps: string[] }[];
}

/** The verdict on a move in those forms. */
export interface ExploredMove extends Pick<Exploration, "lines"> {
  judgement: Judgement;
  why?: string;
  score: string;
  /** White's chances, from 0 to 100. */
  win: number;
  better?: Exploration["lines"][number];
}

/** An engine in a worker of its own. Calls run in turn, and bad input rejects them. */
export class Engine {
  constructor(options?: EngineOptions);
  /** With no limit it searches until `signal` aborts. */
  search(fen: string, options?: SearchOptions): Promise<SearchResult>;
  /** Judges a move in UCI form or SAN by the rules of a review, after any `moves`. */
  judge(fen: string, move: string, options?: JudgeOptions): Promise<Verdict>;
  /** The mate or the material that the opponent would get if they could move. */
  threat(fen: string, options?: JudgeOptions): Promise<Threat | null>;
  /** The static value of each position, with no search. */
  evaluate(fens: string[]): Promise<Score[]>;
  /** Moves in SAN with numbers, such as `12... Nf6 13. O-O`. */
  san(fen: string, moves: string[], options?: Omit<PositionOptions, "moves">): Promise<string>;
  /** The board with the last of any `moves`: in letters, and as a whole image with the arrows. */
  diagram(fen: string, options?: DiagramOptions): Promise<{ text: string; svg: string }>;
  /** Searches only if there is a limit. */
  explore(fen: string, options?: Omit<SearchOptions, "onProgress">): Promise<Exploration>;
  /** Judges the last of `moves`. */
  exploreLastMove(fen: string, options: JudgeOptions): Promise<ExploredMove>;
  /** Forgets every earlier search, as before a new game. */
  clear(): Promise<void>;
  /** Searches fixed positions. The nodes are the same on every machine. */
  bench(depth?: number): Promise<{ nodes: number; nodesPerSecond: number }>;
  /** Ends the worker, and rejects the calls that are under way. */
  close(): void;
}

export interface ReviewOptions {
  network?: Uint8Array;
  /** The mean for each position. The default is 48,000. */
  nodes?: number;
  /** For each game, in place of `nodes`. The results then differ from run to run. */
  milliseconds?: number;
  multipv?: number;
  /** Judges the moves of variations too. Progress counts only the main line. */
  variations?: boolean;
  /** Games at a time, which changes nothing in the result. The default is one for each core. */
  workers?: number;
  /** Of bytes that are not UTF-8, Latin-1 or UTF-16, such as `windows-1251`. */
  encoding?: string;
  /** Of the piece letters, such as `de`. */
  language?: string;
  /** What `onGame` gave in an earlier review. A game with the same number, moves and settings, or more nodes, is not reviewed again. */
  finished?: Report[];
  /** Called once the input is read, with the number of games and the review's `problems`. */
  onRead?: (games: number, problems: string[]) => void;
  /** Called with each game as soon as it is reviewed, in any order. */
  onGame?: (report: Report) => void;
  /** The work that is done, in as many even steps as there are positions. */
  onProgress?: (done: number, total: number) => void;
  signal?: AbortSignal;
}

export type Judgement = "excellent" | "good" | "inaccuracy" | "mistake" | "blunder";

export interface Summary extends Record<Judgement, number> {
  accuracy: number | null;
  /** The average centipawn loss. */
  acpl: number | null;
}

/** A game, as a line of `kibitzer analyse --format jsonl` has it. */
export interface Report {
  version: number;
  /** All that decides the result, besides the game. */
  provenance: Record<"program" | "engine" | "network" | "tables" | "settings", string>;
  /** Its number in the input, from 1. */
  game: number;
  tags: Record<string, string>;
  moves: string[];
  san: string[];
  /** The seconds left after each move. */
  clocks?: (number | null)[];
  opening?: { eco: string; name: string };
  nodes: number;
  /** One more than there are moves. */
  positions: (Line & {
    ply: number;
    fen: string;
    depth?: number;
    book?: boolean;
    alternatives?: Line[];
  })[];
  review: {
    white: Summary;
    black: Summary;
    moves: MoveReview[];
  };
  /** If they were judged, their moves in the order of PGN. */
  variations?: {
    /** The way to its line: pairs of a move's index, and which of its variations. */
    path: [number, number][];
    index: number;
    san: string;
    /** That after the move. */
    position: Report["positions"][number];
    review: MoveReview;
  }[];
  /** With them, all errors, the worst first. `points` are those of Win% lost. */
  holes?: { line: string; better: string; judgement: Judgement; points: number }[];
}

export interface MoveReview {
  judgement: Judgement;
  accuracy: number | null;
  /** In centipawns. */
  loss: number | null;
  remarks?: string[];
  kind?: string;
  why?: string;
  /** For an error, in SAN with numbers. */
  better?: string;
  refutation?: string;
}

export type Format = "html" | "pgn" | "csv" | "jsonl" | "text";

export interface Review {
  games: Report[];
  /** What is wrong with the games that were left out, and where. */
  problems: string[];
  /** All the games, as the command line writes them. */
  present(format: Format): Promise<string>;
}

/** Reviews PGN: text, or the bytes of a file, which may be gzip. */
export function review(pgn: string | Uint8Array, options?: ReviewOptions): Promise<Review>;

/** Presents any games, such as those of a review that is under way. */
export function present(games: Report[], format: Format): Promise<string>;

/** The engine over UCI. */
export class UciEngine {
  constructor(onLine: (line: string) => void, options?: Pick<EngineOptions, "network">);
  send(line: string): void;
  /** Stops the searches that have no limit, waits for all answers, and ends the worker. */
  close(): Promise<void>;
}
