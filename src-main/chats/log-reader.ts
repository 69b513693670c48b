import {
  bodySchema,
  headerSchema,
  LOG_VERSION,
  placeSchema,
  settingSchema,
  type ChatHeader,
  type ChatRecord,
  type ChatSetting,
} from '#shared/records/index.ts';
import { UserError } from '../core/errors.ts';
import { pacer } from '../core/pace.ts';

export type LogLine = ChatRecord | ChatSetting;

export interface LogContents {
  header?: ChatHeader;
  /** Every record's parent, and every head's target, is a record before it. */
  lines: LogLine[];
  damaged: number;
}

/** Reads all that can be read. A damaged line costs that line alone. */
export function readLog(bytes: Uint8Array): LogContents {
  const contents: LogContents = { lines: [], damaged: 0 };
  linesOf(bytes).forEach(readerInto(contents));
  return contents;
}

/** The same, for a log so long that other work must run meanwhile. */
export async function readLongLog(bytes: Uint8Array): Promise<LogContents> {
  const contents: LogContents = { lines: [], damaged: 0 };
  const [read, pause] = [readerInto(contents), pacer()];
  for (const text of linesOf(bytes)) {
    read(text);
    await pause();
  }
  return contents;
}

function linesOf(bytes: Uint8Array): string[] {
  return new TextDecoder().decode(bytes).split('\n');
}

function readerInto(contents: LogContents): (text: string) => void {
  // A lost record's place is taken by the record before its first orphan.
  const places = new Map<string, string | null>();
  let previous: string | null = null;
  const place = (id: string | null): string | null => {
    if (id === null) return null;
    if (!places.has(id)) places.set(id, previous);
    return places.get(id) ?? null;
  };

  return (text) => {
    if (text.trim() === '') return;
    const line = parseLine(text);
    if (!line) {
      contents.damaged++;
    } else if (line.type === 'header') {
      contents.header ??= checkVersion(line);
    } else if (line.type === 'head') {
      contents.lines.push({ ...line, target: place(line.target) });
    } else if (!('id' in line)) {
      contents.lines.push(line);
    } else if (places.has(line.id)) {
      contents.damaged++;
    } else {
      line.parent = place(line.parent);
      places.set(line.id, line.id);
      previous = line.id;
      contents.lines.push(line);
    }
  };
}

export function parseLine(text: string): LogLine | ChatHeader | undefined {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  const isRecord = placeSchema.safeParse(value).success && bodySchema.safeParse(value).success;
  if (isRecord) return value as ChatRecord;
  return settingSchema.safeParse(value).data ?? headerSchema.safeParse(value).data;
}

function checkVersion(header: ChatHeader): ChatHeader {
  if (header.version <= LOG_VERSION) return header;
  throw new UserError(`Chat ${header.id} was saved by a newer Cass. Update Cass to open it.`);
}
