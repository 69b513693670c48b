import type { Bridge, InputOf, OutputOf, RequestName } from '#shared/contract/index.ts';

let current: Bridge | undefined;

export function setBridge(bridge: Bridge): void {
  current = bridge;
}

/** Asks the engine, and throws its message when it fails. */
export async function call<Name extends RequestName>(
  name: Name,
  input: InputOf<Name>,
): Promise<OutputOf<Name>> {
  if (!current) throw new Error('The window is not connected to Cass.');
  const reply = await current.request(name, input);
  if (!reply.ok) throw new Error(reply.message);
  return reply.value as OutputOf<Name>;
}

/** Where a dropped file lies on disk. A browser never tells. */
export function pathOf(file: File): string | undefined {
  return current?.pathOf?.(file) || undefined;
}
