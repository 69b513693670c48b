import { cass } from './agent.ts';
import type { ProjectKind } from './projects.ts';
import type { Columns, Figures, SoloScenario } from './scenario.ts';
import { onStage, type Stage } from './stage.ts';

interface Timed {
  figures: Figures;
  stalls: Figures;
}

interface Plan<Subject, Size> {
  title: string;
  /** By the name of their column. */
  sizes: Record<string, Size>;
  project?: (size: Size) => ProjectKind;
  /** Starts the subject, once the stage is as it should find it. */
  measure: (subject: Subject, size: Size) => Promise<void>;
}

/** A column of times and one of stalls for each size. */
export function sizedScenario<Subject extends Timed, Size>(
  Kind: new (stage: Stage) => Subject,
  { title, sizes, project, measure }: Plan<Subject, Size>,
): SoloScenario {
  return {
    title,
    async measureColumns() {
      const columns: Columns = {};
      for (const [name, size] of Object.entries(sizes)) {
        await onStage(cass, project?.(size) ?? 50, async (stage) => {
          const subject = new Kind(stage);
          await measure(subject, size);
          Object.assign(columns, { [name]: subject.figures, [`${name}: stall`]: subject.stalls });
        });
      }
      return columns;
    },
  };
}

/** The usual size, and ten times that. */
export const TENFOLD = { Usual: 1, Tenfold: 10 };
