// The command line, as `--help` tells it.

import { describe, differences } from './differences';

type Argument = {
  takesValue: boolean;
  short?: string;
  variable?: string;
  default?: string;
  values?: Record<string, true>;
};

type Command = {
  /** By `--flag`, or by `argument N` for those that go by their place. */
  takes: Record<string, Argument>;
  needs: string[];
};

/** By names such as `ttft site add`. */
export type Commands = Record<string, Command>;

function readArgument(entry: string): Argument {
  const variable = entry.match(/\[env: (\w+)/)?.[1];
  // Clap's own default follows the variable. One in the description counts if it is a value, and not prose.
  const fallback = entry.match(/\[env: .*\[default: ([^\]]*)\]/) ?? entry.match(/\[default: ([^\] ]+)\]/);
  const inLine = entry.match(/\[possible values: ([^\]]*)\]/)?.[1].split(', ');
  const values = inLine ?? entry.split('Possible values:')[1]?.match(/(?<= - )[\w-]+/g);
  return {
    takesValue: /^(-\w, )?(--[\w-]+ )?[<[]\w+[>\]]/.test(entry),
    short: entry.match(/^(-\w),/)?.[1],
    variable,
    default: fallback?.[1],
    values: values ? Object.fromEntries(values.map((value) => [value, true])) : undefined,
  };
}

export function readHelp(help: string): Command {
  const takes: Command['takes'] = {};
  let places = 0;
  // An entry goes on over empty lines, and over those that are indented further than any flag.
  for (const [lines] of help.matchAll(/^ {2,6}[-<[].*(\n+ {8,}.*)*/gm)) {
    const entry = lines.trim().replace(/\s+/g, ' ');
    takes[entry.match(/^(?:-\w, )?(--[\w-]+)/)?.[1] ?? `argument ${++places}`] = readArgument(entry);
  }
  // What is left of the usage without the flags' values: `--site`, `<--rate|--concurrency>` or `<NAME>`.
  const usage = help.match(/^Usage: (.*)/m)?.[1].replace(/(--[\w-]+) <[^>]+>/g, '$1') ?? '';
  const needed = usage.split(' ').filter((word) => /^[-<]/.test(word));
  let place = 0;
  return { takes, needs: needed.map((word) => (/^<\w/.test(word) ? `argument ${++place}` : word)) };
}

export async function readCommands(
  run: (...words: string[]) => Promise<string>,
  words: string[] = [],
): Promise<Commands> {
  const help = await run(...words, '--help');
  const commands: Commands = { [['ttft', ...words].join(' ')]: readHelp(help) };
  for (const name of help.match(/^Commands:\n( .*\n)+/m)?.[0].match(/(?<=^ {2})[\w-]+/gm) ?? []) {
    if (name !== 'help') Object.assign(commands, await readCommands(run, [...words, name]));
  }
  return commands;
}

export function commandBreaks(released: Commands, today: Commands): string[] {
  return Object.entries(released).flatMap(([name, { takes, needs }]) => {
    if (!today[name]) return [`${name} is gone`];
    const newlyNeeded = today[name].needs.filter((one) => !needs.includes(one));
    return [
      ...differences(takes, today[name].takes).map(describe),
      ...newlyNeeded.map((one) => `${one} is now required`),
    ].map((line) => `${name}: ${line}`);
  });
}
