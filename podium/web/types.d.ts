// The parts of the API's replies that the client reads, and the shapes that its modules share.

type Point = [number, number];
type Child = Node | string | number | false | null | undefined | Child[];
/** An action or event. Its other fields depend on `type`: /openapi.json has them all. */
type Tagged = { type: string; [field: string]: any };
type Page<T> = { items: T[]; next: string | null };
type Session = { id: string; name: string; token: string };
type Profile = { name: string; birth_date: string | null; has_password: boolean; banned: boolean };
type Token = {
  id: string;
  label: string | null;
  scopes: string[];
  current: boolean;
  app: string | null;
  created_at: string;
  last_used_at: string | null;
  expires_at: string | null;
};

type Visit = { parts: string[]; query: URLSearchParams; signal: AbortSignal };
type View = (visit: Visit) => Promise<{ title: string; body: Child }>;

type OptionSchema = {
  type?: string;
  enum?: string[];
  default?: any;
  minimum?: number;
  maximum?: number;
};
type GameInfo = {
  id: string;
  name: string;
  summary: string;
  min_seats: number;
  max_seats: number;
  bots: string[];
  historical_seats: boolean;
  options: { properties?: Record<string, OptionSchema> };
  content: { kind: string; id: string; digest: string }[];
};
type Seat = {
  seat: number;
  type: string;
  player: string | null;
  name: string | null;
  driver?: string;
  bot?: boolean;
};
type MatchSummary = {
  id: string;
  game: string;
  options: Record<string, any>;
  content: Record<string, string>;
  status: "waiting" | "playing" | "finished" | "aborted";
  rated: boolean;
  private?: boolean;
  void?: boolean;
  creator: string;
  created_at: string;
  finished_at: string | null;
  seats: Seat[];
  clock: { seconds_per_decision: number } | null;
  result: { reason: string; podium: { seat: number; place: number; score: number }[] } | null;
};
type Match<State = any> = MatchSummary & {
  seq: number;
  hash: string;
  position: number;
  seed_commitment: string;
  join_code?: string;
  you: number | null;
  to_act: number[];
  to_stir?: number[];
  resigned: number[];
  decision: string | null;
  deadline: string | null;
  timeouts?: { in_a_row: number; left: number }[];
  state: State;
  legal_actions: Tagged[];
};
/** Something that a player should know of a match: `label` in a word or two, `text` as a sentence. */
type Notice = { match: Match; label: string; text: string; once?: boolean };
type QueueEntry = Pick<MatchSummary, "id" | "game" | "options" | "rated" | "clock"> & {
  seats: number;
  status: string;
  match: string | null;
  failure: string | null;
  rating_gap: number | null;
};
type ChartRow = {
  rank: number;
  player: string;
  name: string | null;
  points: number;
  wins: number;
  matches: number;
  rating: number;
  provisional: boolean;
};
type RatingChange = {
  match: string;
  points: number;
  rating: number;
  change: number;
  position: number;
};
/** A legal action and what it means. The fields of `effects` depend on the game. */
type Choice = {
  action: Tagged;
  label: string;
  note: string;
  risk: "none" | "cost" | "danger";
  effects: any;
};
type Entry = { seq: number; events: Tagged[]; text: (string | null)[] };
type Update = Entry & { match: Match };
type Act = (action: Tagged) => void;
/** Says why a tap did nothing, with a link to the lesson on `rule`. Null takes it back. */
type Refuse = (text: string | null, rule?: string) => void;
/** A part of "How to play", and the rulings that it covers. */
type Lesson = { title: string; rules: string[]; picture?: Child; text: string[] };

/** One game's board for one match. Every method takes a match that has started. */
type Table<State = any> = {
  board: Element;
  /** The page calls this once for every entry, in order, before it shows that entry. */
  note?(entry: Entry): void;
  /** Draws the match, first acting out `events` at `beat` milliseconds a step unless it is 0. */
  show(match: Match<State>, events: Tagged[], beat: number): Promise<void>;
  /** The controls for `choices`, which it also marks on the board until `withdraw`. */
  offer(match: Match<State>, choices: Choice[], act: Act, refuse: Refuse): Child;
  withdraw(): void;
  standings(match: Match<State>): Child;
  lessons?(): Lesson[];
  /** Words about the board, which the page shows beside the controls. */
  caption?: Element;
  /** What took the visitor out of play, such as a crash, or null while they play on. */
  fate?(match: Match<State>): string | null;
  /** Whether the log leaves out an event, given the others of its entry. */
  glossesOver?(event: Tagged, entry: Tagged[]): boolean;
  /** The action types that `offer` covers. Any other gets a plain button. */
  handles: string[];
  /** Whether the board shows something that only one seat holds. */
  hasHands?: boolean;
  plot?: { title: string; values(state: State): number[] | null };
};

type Space = {
  id: string;
  front: number;
  next: string[];
  shape?: Point[];
  lane?: number;
  centre?: Point;
  sharp?: number;
  corner?: string;
  speed?: number;
};
type Corner = { id: string; name?: string; line?: string[] };
type Track = {
  name: string;
  credit?: string;
  length: number;
  grid: string[];
  spaces: Space[];
  corners?: Corner[];
};
type Route = {
  action: Tagged;
  path: string[];
  title: string;
  note: string;
  risk: Choice["risk"];
};

type ElfKart = {
  seat: number;
  space: string | null;
  lap: number;
  progress: number;
  boost: number;
  gear: number | null;
  gear_chosen: boolean;
  gears_used: number[];
  place: number | null;
};
type ElfView = {
  level: string;
  laps: number;
  vroom: number;
  round: number;
  phase: string;
  active: number | null;
  dice: number[];
  move: number;
  rerolls_left: number;
  karts: ElfKart[];
};

type CfrCar = {
  seat: number;
  space: string | null;
  lap: number;
  speed: number;
  last_speed: number;
  wear: number;
  green: number;
  red: number;
  skill: number;
  status: string;
  progress: number;
  out: number | null;
  acceleration: number;
  deceleration: number;
  top_speed: number;
  start_speed: number;
  engine_damage: number;
  brake_damage: number;
  moved: boolean;
  historical: {
    stars: number;
    strategy: string;
    phase: number;
    tactic: number | null;
    symbol: string | null;
    hurried: boolean;
  } | null;
};
type CfrView = {
  phase: string;
  turn: number;
  laps: number;
  cars: CfrCar[];
  order: number[];
  run: object | null;
  secret: Tagged | null;
  due: { seat: number; reason: string; space: string | null; penalty: number } | null;
};
type CfrPrice = { by: number; costs: { wear?: number; roll?: boolean }[] };
type CfrBill = { wear: number; rolls: object[]; spins: boolean; crashes: boolean; odds: number };
type CfrRules = {
  rolls: Record<string, number>;
  cornering: CfrPrice[];
  line_bonus: number;
  slip: Record<string, number>;
  build: Record<string, number[]> & { points: number };
  skill: Record<string, number>;
};

type Card = {
  id: string;
  name: string;
  category: string;
  value: number;
  color: string;
  theme?: string | null;
  base?: boolean;
  text?: string;
};
type Site = {
  id: string;
  name: string;
  lat_e7: number;
  lon_e7: number;
  radius_m: number;
  cards: string[];
};
type CardSet = { id: string; name?: string; credit?: string; cards: Card[]; sites?: Site[] };
type Owned = {
  card: string;
  source: string;
  site: string | null;
  at: string | null;
  seq: number | null;
  hash: string | null;
  revoked: boolean;
};
type FlorenceView = {
  table: (string | null)[];
  laid_by: (number | null)[];
  scores: number[];
  active: number | null;
  drew: boolean;
  drawn: string | null;
  hand: string[] | null;
  hand_sizes: number[];
  deck_sizes: number[];
  idle_passes: number;
};

type Championship = {
  id: string;
  game: string;
  format: string;
  status: string;
  reason: string | null;
  rated: boolean;
  creator: string;
  created_at: string;
  points: number[];
  rounds: { options: Record<string, any> }[];
  entrants: (Seat & { withdrawn: boolean; removed?: boolean; seed?: number })[];
  clock: { seconds_per_decision: number } | null;
  name?: string;
  private?: boolean;
  join_code?: string;
  /** Only a tournament has this. */
  seeding?: string;
  table_size?: number;
  starts_at?: string;
  acts?: {
    act: "started" | "removed" | "called_off";
    at: string;
    player: string | null;
    name: string | null;
  }[];
  position: number;
  fixtures_settled: number;
  fixtures_total: number;
  seq: number;
  you: number | null;
  current_match: string | null;
  standings: {
    rank: number;
    entrant: number;
    points: number;
    played: number;
    wins: number;
    buchholz?: number;
    matches: { fixture: number; round: number; place: number; points: number }[];
  }[];
  fixtures: {
    fixture: number;
    round: number;
    entrants: number[];
    status: string;
    match: string | null;
    through?: number;
    replay_of?: number;
    final?: boolean;
  }[];
};

/** The server puts this before `worker.js`. */
declare const CLIENT: { version: string; paths: string[] };
