import type { Spans } from '../text/spans.ts';

/** The rows of a list that are in sight. Each column is as wide as its widest cell; a row's last takes the rest. */
export interface TableModel {
  rows: Spans[][];
  /** An index into `rows`. Null where the keys act on another table. */
  selected: number | null;
  /** Stands in for no rows. */
  empty: string;
}
