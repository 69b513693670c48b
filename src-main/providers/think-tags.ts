const TAGS = ['think', 'thought'];

type Emit = (type: 'text' | 'reasoning', text: string) => void;

/** Routes a `<think>` block that opens a reply to reasoning, however its tags are split over pieces. */
export class ThinkTags {
  /** The tag that opened the reply, if one did. */
  tag?: string;
  #state: 'start' | 'inside' | 'after' | 'text' = 'start';
  #held = '';

  constructor(private readonly emit: Emit) {}

  push(piece: string): void {
    this.#held += piece;
    if (this.#state === 'start') this.#open();
    if (this.#state === 'inside') this.#close();
    if (this.#state === 'after') {
      this.#held = this.#held.trimStart();
      if (this.#held) this.#state = 'text';
    }
    if (this.#state === 'text') this.#release('text', this.#held.length);
  }

  end(): void {
    this.#release(this.#state === 'inside' ? 'reasoning' : 'text', this.#held.length);
  }

  #open(): void {
    const start = this.#held.trimStart();
    this.tag = TAGS.find((tag) => start.startsWith(`<${tag}>`));
    if (this.tag) {
      this.#held = start.slice(this.tag.length + 2);
      this.#state = 'inside';
    } else if (!TAGS.some((tag) => `<${tag}>`.startsWith(start))) this.#state = 'text';
  }

  #close(): void {
    const closing = `</${this.tag}>`;
    const at = this.#held.indexOf(closing);
    if (at === -1) {
      const last = this.#held.lastIndexOf('<');
      const mayClose = last !== -1 && closing.startsWith(this.#held.slice(last));
      return this.#release('reasoning', mayClose ? last : this.#held.length);
    }
    this.#release('reasoning', at);
    this.#held = this.#held.slice(closing.length);
    this.#state = 'after';
  }

  #release(type: 'text' | 'reasoning', length: number): void {
    if (length > 0) this.emit(type, this.#held.slice(0, length));
    this.#held = this.#held.slice(length);
  }
}
