import { create } from 'zustand';

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
const useTheme = create(() => ({ theme: 'system', systemDark: systemIsDark.matches }));
systemIsDark.addEventListener('change', ({ matches }) => useTheme.setState({ systemDark: matches }));

export function setTheme(theme: 'system' | 'light' | 'dark'): void {
  document.documentElement.dataset.theme = theme;
  useTheme.setState({ theme });
}

/** For what CSS cannot colour, such as Monaco. */
export function useIsDark(): boolean {
  return useTheme(({ theme, systemDark }) => (theme === 'system' ? systemDark : theme === 'dark'));
}
