// The data in the page, as data.rs writes it. Scores are from White's side.

type Judgement = "excellent" | "good" | "inaccuracy" | "mistake" | "blunder";

/** A judgement, or what stands out among them. */
type Grade = Judgement | "brilliant";

/** A move in SAN and in UCI form, and the squares that it changes: `Nf3 g1f3 g1.f3N`. */
type Step = string;

interface Summary extends Record<Judgement, number> {
  accuracy: number | null;
  acpl: number | null;
}

interface Start {
  /** The plies played before it; even if White is to move. */
  ply: number;
  /** Squares with their pieces, such as `a1Rb1N`. */
  pieces: string;
  isCheck: boolean;
}

/** As much of a game as the index shows. */
interface Row {
  number: number;
  tags: Record<string, string | undefined>;
  /** The `key` of White's and of Black's `PlayerRow`. */
  players: (string | null)[];
  result: string;
  /** White's and Black's. */
  sides: Summary[];
  /** White's chances in each position, from 0 to 100. */
  wins: number[];
}

/** What the game's own annotator said of a move, and the engine if it is in a variation. */
interface Notes {
  glyphs?: string;
  comment?: string;
  finding?: Finding;
  variations?: { steps: Step[]; notes: Notes[] }[];
}

interface Verdict {
  judgement: Judgement;
  reason?: string;
  /** The points of Win% that an error lost. */
  loss?: number;
  why?: string;
  remarks?: string[];
}

interface EngineLine {
  score: string;
  steps: Step[];
}

/** All that is known of a move, and of the position after it. */
interface Finding extends Partial<Verdict> {
  score: string;
  /** White's chances, from 0 to 100. */
  win: number;
  lines: EngineLine[];
  /** The engine's line in its place. */
  better?: EngineLine;
}

/** The move that the words beside the board are about. The start has no step. */
interface Subject extends Finding {
  place: Place;
  step?: Step;
  /** The moves from the start, this one included. */
  plies: number;
}

/** An error in the game or in one of its variations. */
interface Hole {
  /** The moves up to it, and the better one, in SAN with numbers. */
  line: string;
  better: string;
  judgement: Judgement;
  loss: number;
  /** The way to its line: pairs of a move's index, and which of its variations. */
  path: number[][];
  plies: number;
}

interface Game extends Row {
  provenance: string | null;
  isChess960: boolean;
  ending: string | null;
  start: Start;
  steps: Step[];
  /** One for each step. */
  verdicts: (Verdict & Notes)[];
  /** One more than there are steps. */
  positions: { score: string; lines: EngineLine[]; comment: string }[];
  /** The worst first; `null` unless the variations were analysed. */
  holes: Hole[] | null;
}

interface PlayerRow {
  name: string;
  /** The same for all spellings of the name. */
  key: string;
  games: number;
  results: number[];
  summary: Summary;
}

interface Players {
  rows: PlayerRow[];
  partial: boolean;
}

interface Figures {
  name: string;
  moves: number;
  accuracy: number | null;
  inaccuracy: number;
  mistake: number;
  blunder: number;
}

type Division = "phase" | "colour" | "opening" | "clock" | "date";

interface Insights extends Record<Division, Figures[]> {
  player: string;
  games: number;
  all: Figures;
  converted: { games: number; of: number };
  saved: { games: number; of: number };
  kinds: { name: string; count: number }[];
  costliest: { game: number; ply: number; move: string; loss: number; why: string }[];
  recurring: {
    line: string;
    better: string;
    games: number;
    first_game: number;
    last_game: number;
  }[];
}

interface Exercise {
  game: number;
  ply: number;
  start: Start;
  /** What was played in the game. */
  played: Step;
  /** The solver's moves, with the replies between them. */
  solution: Step[];
  /** The legal moves at each of the solver's turns. */
  choices: Step[][];
}

/** A line that leaves the game after `from` moves. */
interface Line {
  /** Its name in an address. */
  id: string;
  label: string;
  from: number;
  steps: Step[];
  /** How many of the steps belong to the variation that it branches off. */
  shared: number;
  score?: string;
  notes?: Notes[];
  /** Where a line of the engine's is offered. */
  home?: Place;
}

/** A place in a game, or in one of the lines that are offered there. */
interface Place {
  ply: number;
  line?: Line;
  /** The steps of the line that are on the board. */
  played: number;
}

interface View {
  title: string;
  parts: HTMLElement[];
  /** Of the element that holds the parts. */
  class?: string;
  keys?: Record<string, (() => void) | undefined>;
  /** Called once the parts are in the page. */
  onShow?: () => void;
  /** Takes in new data. A view without this is drawn anew. */
  update?: () => void;
}
