import { DEFAULT_PREFERENCES, type Preferences } from '#shared/preferences.ts';
import { useRequest } from './requests.ts';

/** The defaults stand in until the user's own have loaded. */
export function usePreferences(): Preferences {
  return useRequest('settings.get', {}, { staleTime: Infinity }).data ?? DEFAULT_PREFERENCES;
}
