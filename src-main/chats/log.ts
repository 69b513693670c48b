import type {
  ChatHeader,
  ChatOptions,
  ChatRecord,
  ChatSetting,
  Place,
  QueuedMessage,
  RecordBody,
} from '#shared/records/index.ts';
import { oneLine } from '#shared/words.ts';
import { newId } from '../core/ids.ts';
import type { LogFile } from './log-file.ts';
import type { LogLine } from './log-reader.ts';

export const UNTITLED = 'New chat';

/** A chat's tree of records, in memory and in its append-only file. */
export class ChatLog {
  readonly records = new Map<string, ChatRecord>();
  head: string | null = null;
  options?: ChatOptions;
  queue: QueuedMessage[] = [];
  /** A new chat gets its file with its first record that is more than a notice. */
  saved: boolean;
  #title?: string;
  #branch?: ChatRecord[];
  #closed = false;

  /** `stored` is what the file already holds. */
  constructor(
    readonly file: LogFile,
    readonly header: ChatHeader,
    stored?: LogLine[],
  ) {
    this.saved = stored !== undefined;
    if (stored) for (const line of stored) this.#apply(line);
    else file.queue(`${JSON.stringify(header)}\n`);
  }

  get title(): string {
    return this.#title ?? UNTITLED;
  }

  get branch(): readonly ChatRecord[] {
    return (this.#branch ??= this.pathTo(this.head));
  }

  /** The records from the first down to `id`. */
  pathTo(id: string | null): ChatRecord[] {
    const path: ChatRecord[] = [];
    for (let record = this.records.get(id ?? ''); record; record = this.records.get(record.parent ?? '')) {
      path.push(record);
    }
    return path.reverse();
  }

  append<Body extends RecordBody>(body: Body, id = newId()): Body & Place {
    // Each line starts with its type, so that lists and searches need not parse whole files.
    const record = Object.assign({ type: body.type, id, parent: this.head, at: Date.now() }, body);
    this.#write(record, body.type !== 'notice');
    return record;
  }

  set(setting: ChatSetting): void {
    this.#write(setting, setting.type === 'title' || setting.type === 'queue');
  }

  /** Throws unless everything so far is in the file. */
  assertWritten(): void {
    if (this.saved) this.file.flush();
  }

  async sync(): Promise<void> {
    if (this.saved) await this.file.sync();
  }

  close(): void {
    this.#flushQuietly();
    this.#closed = true;
    this.file.close();
  }

  #write(line: LogLine, worthSaving: boolean): void {
    this.#apply(line);
    this.file.queue(`${JSON.stringify(line)}\n`);
    this.saved ||= worthSaving;
    this.#flushQuietly();
  }

  #flushQuietly(): void {
    try {
      if (!this.#closed) this.assertWritten();
    } catch {
      // The lines stay queued. The loop reports the failure before it takes another step.
    }
  }

  #apply(line: LogLine): void {
    if (line.type === 'title') {
      this.#title = line.text;
    } else if (line.type === 'options') {
      this.options = line.options;
    } else if (line.type === 'queue') {
      this.queue = line.messages;
    } else if (line.type === 'head') {
      this.head = line.target;
      this.#branch = undefined;
    } else {
      this.records.set(line.id, line);
      this.head = line.id;
      this.#branch?.push(line);
      if (line.type !== 'user') return;
      this.#title ??= titleFrom(line.text);
      this.queue = this.queue.filter(({ id }) => id !== line.id);
    }
  }
}

export function titleFrom(firstMessage: string): string {
  return oneLine(firstMessage, 60) || 'Attachments';
}
