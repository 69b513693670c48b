import { CircleAlert, CircleDashed, TriangleAlert } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { Problem, ProposalCheck } from '#shared/contract/diagnostics.ts';
import { count } from '#shared/words.ts';
import { Badge } from '../ui/index.ts';
import { shiftLine } from './comments.ts';
import type { DiffSession } from './diff/session.ts';
import { Zone } from './diff/zone.tsx';
import { placeProblems } from './place-problems.ts';

const MOST_SHOWN = 50;

/** What the language server made of a proposed file, in a word, or `brief` for a list. */
export function CheckBadge({ check, brief }: { check?: ProposalCheck; brief?: boolean }): ReactNode {
  if (!check) return null;
  if (!check.checked && brief)
    return <CircleDashed size={13} role="img" aria-label="not checked" className="text-faint" />;
  if (!check.checked) return <Badge title={check.note}>Not checked</Badge>;
  const { problems } = check;
  if (problems.length === 0) return null;
  const tone = problems.some(({ severity }) => severity === 'error') ? 'danger' : 'warning';
  return <Badge tone={tone}>{count(problems.length, 'problem')}</Badge>;
}

interface ProblemsProps {
  session: DiffSession;
  problems: Problem[];
  /** The text that they were found in, which the user may have edited since. */
  proposed: string;
}

/** Underlines each problem and says it under its line, until that line is edited. */
export function Problems({ session, problems, proposed }: ProblemsProps): ReactNode {
  const [standing, setStanding] = useState(() =>
    placeProblems(problems, proposed.split(/\r?\n/), session.lines),
  );
  useEffect(() => session.showProblems(standing), [session, standing]);
  useEffect(
    () =>
      session.onEdit((shifts) =>
        setStanding((all) =>
          all
            .filter(({ line }) => !shifts.some(({ first, last }) => line >= first && line <= last))
            .map((one) => ({
              ...one,
              line: shiftLine(one.line, shifts),
              endLine: shiftLine(one.endLine, shifts),
            })),
        ),
      ),
    [session],
  );

  return standing.slice(0, MOST_SHOWN).map(({ line, severity, message }, index) => (
    <Zone key={index} session={session} afterLine={line} order={0}>
      <p className="flex gap-2 bg-canvas px-3 py-1 text-xs">
        {severity === 'error' ? (
          <CircleAlert size={14} role="img" aria-label="Error" className="mt-0.5 text-danger" />
        ) : (
          <TriangleAlert size={14} role="img" aria-label="Warning" className="mt-0.5 text-warning" />
        )}
        <span className="shrink-0 text-faint">Line {line}</span>
        <span className="line-clamp-4 min-w-0 wrap-break-word">{message}</span>
      </p>
    </Zone>
  ));
}
