/** A path such as `/usr/bin/env fails` is a message, not a command. */
export function parseCommand(line: string): { name: string; args: string } | undefined {
  const [, name, args = ''] = /^\s*\/([\p{L}\d][\p{L}\d_:-]*)(?:\s([^]*))?$/u.exec(line) ?? [];
  return name === undefined ? undefined : { name: name.toLowerCase(), args: args.trim() };
}
