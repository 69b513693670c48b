import type { PreferenceControl } from '#shared/preferences.ts';

/** Undefined for a blank field. A comma is taken only between thousands, since `1,5` could mean either. */
export function parseNumber(typed: string): number | undefined {
  const text = typed.trim().replace(/^\$\s*| ?%$/g, '');
  if (!text) return undefined;
  if (!/^(\d+|[1-9]\d{0,2}(,\d{3})+|(?=\.\d))(\.\d*)?$/.test(text))
    throw new Error(`"${typed}" is not a number. Write it as in 24000 or 2.5.`);
  return Number(text.replaceAll(',', ''));
}

/** Null, for a blank field, puts the preference back to its default. */
export function parseValue({ type }: PreferenceControl, text: string): unknown {
  if (type === 'text') return text.trim() || null;
  if (type === 'list') return text.split(/[\s,$]+/).filter(Boolean);
  const number = parseNumber(text);
  if (number === undefined) return null;
  return type === 'share' ? number / 100 : number;
}

export function formatValue({ type }: PreferenceControl, value: unknown): string {
  if (Array.isArray(value)) return value.join(', ');
  if (typeof value === 'number')
    return (type === 'share' ? value * 100 : value).toLocaleString('en-US', { maximumFractionDigits: 6 });
  return typeof value === 'string' ? value : '';
}
