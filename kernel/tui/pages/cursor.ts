/** A list that need not be an array, so that a long one is never copied. */
export interface Items<Item> {
  readonly length: number;
  at(index: number): Item | undefined;
  indexOf(item: Item): number;
}

/** `first`, then `rest` from its end to its start. */
export function newestOnTop<Item>(rest: readonly Item[], first: readonly Item[] = []): Items<Item> {
  const length = first.length + rest.length;
  return {
    length,
    at: (index) => first[index] ?? rest[length - 1 - index],
    indexOf(item) {
      if (first.includes(item)) return first.indexOf(item);
      const found = rest.lastIndexOf(item);
      return found < 0 ? -1 : length - 1 - found;
    },
  };
}

/** A selection that stays on its item as the list changes. On the first row, it stays on the first row. */
export class Cursor<Item> {
  readonly #items: () => Items<Item>;
  #pinned: Item | undefined;
  #top = 0;

  constructor(items: () => Items<Item>) {
    this.#items = items;
  }

  get selected(): Item | undefined {
    return this.#items().at(this.#index);
  }

  get #index(): number {
    return this.#pinned === undefined ? 0 : Math.max(0, this.#items().indexOf(this.#pinned));
  }

  move(rows: number): void {
    const items = this.#items();
    const index = Math.min(items.length - 1, this.#index + rows);
    this.#pinned = index > 0 ? items.at(index) : undefined;
  }

  select(item: Item): void {
    this.#pinned = item;
  }

  /** The items in sight, and which of them is selected. */
  window(height: number): { items: Item[]; selected: number } {
    const [items, index] = [this.#items(), this.#index];
    this.#top = Math.max(0, index - height + 1, Math.min(this.#top, index, items.length - height));
    const shown = Array.from({ length: height }, (_, row) => items.at(this.#top + row));
    return { items: shown.filter((item) => item !== undefined), selected: index - this.#top };
  }
}
