import type { Pull } from '../contract/settings.ts';

/** In decimal units, as Ollama shows them. */
export function formatModelSize(bytes: number): string {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.round(bytes / 1e6)} MB`;
}

export function describePull({ status, completed = 0, total }: Pull): string {
  return total ? `${Math.floor((100 * completed) / total)}% of ${formatModelSize(total)}` : status;
}
