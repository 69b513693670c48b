import { createHash } from 'node:crypto';

/** Choices that one seed always repeats. */
export class Random {
  #drawn = 0;

  constructor(private readonly seed: string) {}

  /** A whole number from 0 to `limit - 1`. */
  below(limit: number): number {
    return createHash('sha256').update(`${this.seed} ${this.#drawn++}`).digest().readUInt32BE() % limit;
  }

  oneIn(odds: number): boolean {
    return this.below(odds) === 0;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)] as Item;
  }
}
