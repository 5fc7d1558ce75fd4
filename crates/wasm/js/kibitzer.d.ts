export interface EngineOptions {
  /** The bytes of a Stockfish or Kibitzer network. The default is built in. */
  network?: Uint8Array;
  /** The transposition table's size in MiB. The default is 16. */
  hash?: number;
}

export interface SearchOptions {
  /** Played from the FEN first, in UCI form or SAN. They count for repetitions. */
  moves?: string[];
  /** Writes castling as the king taking its rook. */
  chess960?: boolean;
  nodes?: number;
  depth?: number;
  milliseconds?: number;
  /** How many of the best moves get a line. */
  multipv?: number;
  /** Called after each iteration. */
  onProgress?: (result: SearchResult) => void;
  /** Ends the search at once. The promise is rejected, and the engine forgets its searches. */
  signal?: AbortSignal;
}

/**
 * For the side to move: centipawns; the moves to a mate, negative if it is mated; or one more than the
 * plies to a position that endgame tables call won, negative if it is lost.
 */
export type Score = { cp: number } | { mate: number } | { table: number };

export interface Line {
  score: Score;
  /** Win, draw and loss, per mille. */
  wdl: [number, number, number];
  /** In UCI form; `null` if no move is legal. */
  best: string | null;
  pv: string[];
}

export interface SearchResult extends Line {
  alternatives: Line[];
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

/** An engine in a worker of its own. Calls run in turn, and bad input rejects them. */
export class Engine {
  constructor(options?: EngineOptions);
  /** With no limit it searches until `signal` aborts. */
  search(fen: string, options?: SearchOptions): Promise<SearchResult>;
  /** Searches only if there is a limit. */
  explore(fen: string, options?: Omit<SearchOptions, "onProgress">): Promise<Exploration>;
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
  /** Games at a time, which changes nothing in the result. The default is one for each core. */
  workers?: number;
  /** Of bytes that are not UTF-8, Latin-1 or UTF-16, such as `windows-1251`. */
  encoding?: string;
  /** Of the piece letters, such as `de`. */
  language?: string;
  /** What `onGame` gave in an earlier review of the same input. These games are not reviewed again. */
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
    moves: {
      judgement: Judgement;
      accuracy: number | null;
      /** In centipawns. */
      loss: number | null;
      remarks?: string[];
      kind?: string;
      why?: string;
    }[];
  };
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
