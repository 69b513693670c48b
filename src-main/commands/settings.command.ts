import { PREFERENCE_SPECS } from '#shared/preferences.ts';
import { preferencesOf } from '../settings/preferences.ts';
import type { Command } from './command.ts';

export default {
  name: 'settings',
  aliases: ['config'],
  summary: 'Open the settings',
  run({ engine }) {
    if (engine.interactive) return { action: { type: 'show-dialog', dialog: 'settings' } };
    const preferences = preferencesOf(engine);
    const rows = PREFERENCE_SPECS.map(([name, { configKey }]) => {
      const place = configKey ? `${configKey} in config.json` : `${name} in settings.json`;
      return `- ${place}: ${JSON.stringify(preferences[name] ?? null)}`;
    });
    return { text: `Settings are in ${engine.home}.\n\n${rows.join('\n')}` };
  },
} satisfies Command;
