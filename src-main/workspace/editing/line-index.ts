/** A way from offsets in a text to its lines and back, without splitting it. Lines count from 0. */
export class LineIndex {
  readonly #starts = [0];

  constructor(readonly text: string) {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.#starts.push(at + 1);
  }

  get count(): number {
    return this.#starts.length;
  }

  /** Without its line feed. Empty past either end. */
  line(line: number): string {
    return this.text.slice(this.startOf(line), (this.#starts[line + 1] ?? Infinity) - 1);
  }

  lines(from: number, to: number): string[] {
    return this.#starts.slice(from, to).map((_, index) => this.line(from + index));
  }

  startOf(line: number): number {
    return this.#starts[line] ?? this.text.length;
  }

  lineAt(offset: number): number {
    let [low, high] = [0, this.#starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.startOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
