const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });

export function formatTokens(tokens: number): string {
  return compact.format(tokens).toLowerCase();
}
