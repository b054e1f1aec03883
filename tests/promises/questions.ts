// Requests and commands as data, so that a fixture keeps the very ones that its release was asked.

import type { Format, Json } from './formats';
import { read } from './formats';
import type { Installation } from './installation';

export interface Request {
  /** Such as `GET /v1/sites`. */
  request: string;
  body?: string;
  /** They replace the admin's token. */
  headers?: Record<string, string>;
}

export interface Command {
  /** `MODEL_URL` stands for the address of a mock. */
  command: string[];
  input?: string;
  output: Format;
}

export type Question = (Request | Command) & {
  /** Tells it from another that reads the same. */
  note?: string;
  /** A pattern of the keys whose values differ from run to run. */
  varies?: string;
};

export type Answer = { status: number; type: string | null; body: Json } | { exit: number; output: Json };
export type Exchange = Question & { answer: Answer };

const FORMATS: Record<string, Format> = {
  'application/json': 'json',
  'application/problem+json': 'json',
  'application/jsonl': 'jsonl',
  'text/csv': 'csv',
};

export function nameOf(question: Question): string {
  const asked = 'request' in question ? question.request : `ttft ${question.command.join(' ')}`;
  return question.note ? `${asked} (${question.note})` : asked;
}

export function send({ url, token }: Installation, { request, body, headers }: Request): Promise<Response> {
  const [method, path] = request.split(' ');
  return fetch(url + path, { method, body, headers: headers ?? { authorization: `Bearer ${token}` } });
}

export async function ask(installation: Installation, question: Question): Promise<Answer> {
  if ('command' in question) {
    const { code, stdout } = await installation.run(question.command, question.input);
    return { exit: code, output: read(question.output, stdout) };
  }
  const response = await send(installation, question);
  const type = response.headers.get('content-type')?.split(';')[0] ?? null;
  const format = FORMATS[`${type}`] ?? (question.request === 'GET /metrics' ? 'prometheus' : 'text');
  return { status: response.status, type, body: read(format, await response.text()) };
}
