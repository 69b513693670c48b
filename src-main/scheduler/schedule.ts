import { Cron } from 'croner';
import { messageOf, UserError } from '../core/errors.ts';

const UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };
const UNIT_WORDS = /^(?:d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)$/;
const LIMITS = { shortest: UNITS.s, longest: 366 * UNITS.d };

export type Schedule = { kind: 'every' | 'in'; ms: number } | { kind: 'cron'; pattern: string };

export interface TaskRequest {
  schedule: Schedule;
  kind: 'shell' | 'prompt';
  text: string;
}

export function parseTaskRequest(args: string): TaskRequest {
  const [, how = '', when = '', kind, text = ''] =
    /^(every|in|cron)\s+([^]*?)\s+(shell|prompt)\s+(\S[^]*)$/i.exec(args.trim()) ?? [];
  if (!kind) {
    throw new UserError(
      'Say when, and what: /schedule every 5m shell npm test, or /schedule in 1 hour prompt remind me to commit.',
    );
  }
  return {
    schedule: parseSchedule(how.toLowerCase(), when),
    kind: kind.toLowerCase() === 'shell' ? 'shell' : 'prompt',
    text,
  };
}

function parseSchedule(how: string, when: string): Schedule {
  if (how !== 'cron') return { kind: how === 'in' ? 'in' : 'every', ms: parseInterval(when) };
  const schedule = { kind: 'cron', pattern: when.replaceAll(/^["']|["']$/g, '') } as const;
  try {
    if (nextTime(schedule, Date.now()) === null) throw new Error('it never comes');
  } catch (error) {
    throw new UserError(
      `"${when}" is not a usable cron expression (${messageOf(error)}). Weekdays at nine is 0 9 * * 1-5.`,
    );
  }
  return schedule;
}

/** "30s", "5 minutes", "1h30m", "an hour" or "hour". */
function parseInterval(text: string): number {
  let ms = 0;
  const rest = text
    .toLowerCase()
    .replace(/^(?:an?\s+)?(?=[a-z]{3})/, '1')
    .replaceAll(/(\d+(?:\.\d+)?)\s*([a-z]+)\s*/g, (part, amount: string, unit: string) => {
      if (!UNIT_WORDS.test(unit)) return part;
      ms += Number(amount) * UNITS[unit[0] as keyof typeof UNITS];
      return '';
    });
  if (rest) throw new UserError(`"${text}" is not an interval. Write it like 30s, 5m, 1h30m or 2 days.`);
  if (ms < LIMITS.shortest || ms > LIMITS.longest)
    throw new UserError(`"${text}" is out of range. Choose from 1 second to a year.`);
  return Math.round(ms);
}

/** Counted from `after`, so that whatever a sleep missed runs just once. */
export function nextTime(schedule: Schedule, after: number): number | null {
  if (schedule.kind !== 'cron') return after + schedule.ms;
  return new Cron(schedule.pattern).nextRun(new Date(after))?.getTime() ?? null;
}

export function describeSchedule(schedule: Schedule): string {
  if (schedule.kind === 'cron') return `cron ${schedule.pattern}`;
  if (schedule.kind === 'in') return 'once';
  let left = schedule.ms;
  const parts = Object.entries(UNITS).map(([unit, ms]) => {
    const amount = Math.floor(left / ms);
    left -= amount * ms;
    return amount > 0 ? `${amount}${unit}` : '';
  });
  return `every ${parts.join('')}`;
}
