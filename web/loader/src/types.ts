export interface Options {
  /** The site's name at the collector. */
  site: string;
  /** Where samples go, such as `https://ttft.example.com/v1/samples`. */
  endpoint: string;
  /** URLs that are chat requests whatever they return. A string is a path or URL in which `*` is anything. */
  match?: string | RegExp | readonly (string | RegExp)[];
  /** A CSS selector of the replies. Text elsewhere is then never taken for a token. */
  target?: string;
  /** A CSS selector of the app's sign of work, such as a "Searching…" line. */
  feedback?: string;
  /** `false` keeps a reply from being timed by the page alone, when its text is not seen on the network. */
  pageAlone?: boolean;
  /** The version of the app. */
  release?: string;
  /** The chance that a page load is measured, from 0.001 to 1. */
  sampleRate?: number;
  /** Adds `traceparent` to chat requests: `true` on the page's own origin, or with those other origins that allow the header. */
  traceparent?: boolean | string | readonly string[];
}

export type TokenKind = 'answer' | 'reasoning' | 'tool';
export type ToolEvent = 'call' | 'result';
export type TagValue = string | number | boolean | null | undefined;

/** What the app's server may know better than the stream does. */
export interface ServerFields {
  model?: string | null;
  backend?: string | null;
  backend_release?: string | null;
  cache?: 'miss' | 'prefix' | 'semantic' | null;
  trace_id?: string | null;
  queue_ms?: number;
  retrieval_ms?: number;
  tokenize_ms?: number;
  prefill_ms?: number;
  inflight?: number;
  input_tokens?: number;
  cached_tokens?: number;
  output_tokens?: number;
  reasoning_tokens?: number;
}

/** Fields of a sample. Any other name is a tag, and `null` removes a label or tag. */
export interface Labels extends ServerFields {
  route?: string | null;
  release?: string | null;
  tags?: Record<string, TagValue>;
  [tag: string]: TagValue | Record<string, TagValue>;
}

/** One message and its reply. No method throws, and all do nothing once the turn is over. */
export interface Turn {
  /** Passes on a part of the reply as it came, in any format that the probe knows. */
  feed(chunk: string | ArrayBuffer | ArrayBufferView): void;
  /** Reports text that the app has decoded itself, or with a tool's name its `call` and its `result`. */
  token(text: string, kind?: TokenKind | ToolEvent): void;
  /** Says that a sign of work will be in the next frame. */
  feedback(): void;
  /** Says that the reply will be in the next frame, where the probe cannot see it: on a canvas, say. */
  rendered(): void;
  label(labels: Labels): void;
  /** The reply is complete. */
  end(): void;
  fail(): void;
  /** The user stopped the reply. */
  abort(): void;
}

/** The global `ttft`. */
export interface Ttft {
  /** Starts measuring. With the script tag, its attributes give what `options` leaves out. */
  init(options?: Partial<Options>): void;
  /** Labels all later turns. */
  label(labels: Labels): void;
  /** The latest turn that is still open. */
  current(): Turn | undefined;
  /** Starts a turn that the probe cannot see by itself. */
  startTurn(labels?: Labels): Turn;
  /** Stops measuring, and forgets whatever has not been sent. */
  stop(): void;
}

type Time = 'ttft' | 'first_byte' | 'first_token' | 'first_answer' | 'answer' | 'feedback' | 'e2e';
type Agent = 'final_answer' | 'silence' | 'reasoning' | 'tool' | 'previous_wait';
type Activity = 'wait' | 'reasoning' | 'tool' | 'answer';
type Phase = 'app' | 'dns' | 'connect' | 'tls' | 'setup' | 'wait' | 'render' | 'transit';
type Pace = 'itl' | 'stall' | 'tpot';

/** The `detail` of a `ttft:sample` event. What was not measured is absent. */
export type Sample = { [Field in `${Time | Phase | Pace | Agent}_ms`]?: number } & {
  [Field in keyof ServerFields]?: NonNullable<ServerFields[Field]>;
} & {
  id: string;
  age_ms: number;
  outcome: 'ok' | 'error' | 'abandoned' | 'stopped';
  page: string;
  turn: number;
  steps: number;
  sample_rate: number;
  hidden: boolean;
  buffered?: boolean;
  streamed?: boolean;
  first_token_kind?: TokenKind;
  tokens_per_s?: number;
  prompt_bytes?: number;
  route?: string;
  release?: string;
  connection?: 'cold' | 'warm';
  protocol?: string;
  transport?: 'fetch' | 'xhr' | 'eventsource' | 'websocket';
  found_by?: 'format' | 'text' | 'page' | 'app';
  error_kind?: 'network' | 'timeout' | 'status' | 'stream' | 'truncated' | 'empty';
  status?: string;
  finish?: 'stop' | 'length' | 'tool' | 'filter';
  left_during?: Activity;
  tool_calls?: number;
  slowest_tool?: string;
  context_tokens?: number;
  requested_model?: string;
  previous_model?: string;
  timeline?: { kind: Activity; name?: string; start_ms: number; end_ms: number }[];
  timezone?: string;
  tags?: Record<string, string>;
};

declare global {
  interface Window {
    ttft?: Ttft;
  }
  interface WindowEventMap {
    'ttft:sample': CustomEvent<Sample>;
  }
}
