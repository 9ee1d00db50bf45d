import type { Climb } from '../climb/state.ts';
import { entryOf } from '../knowledge/entries.ts';
import { Knowledge } from '../knowledge/store.ts';
import type { ClimbPaths } from '../store/paths.ts';

/** Copies a climb's lessons from its journal into its repository's knowledge. */
export class Lessons {
  readonly knowledge: Knowledge;
  readonly #climb: Climb;
  #saved = 0;

  constructor(paths: ClimbPaths, climb: Climb) {
    this.knowledge = new Knowledge(paths.home, climb.origin.location);
    this.#climb = climb;
  }

  /** A new supervisor starts from the first, which mends whatever a crash left unsaved. */
  save(): void {
    for (const lesson of this.#climb.lessons.slice(this.#saved)) {
      this.knowledge.add(entryOf(this.#climb, lesson));
      this.#saved++;
    }
  }
}
