import { findInLibrary, loadLibrary, skillText, type Library } from '../context/library.ts';
import { displayPath } from '../workspace/paths.ts';
import type { Command } from './command.ts';
import { plain, table } from './markdown.ts';
import { splitFirstWord } from './words.ts';

export default {
  name: 'skills',
  usage: '[name [request]]',
  summary: 'List skills and agent profiles, or activate a skill',
  async suggest({ project }) {
    const { items } = await loadLibrary(project, 'skills');
    return items.map(({ name, description }) => ({ args: name, detail: description }));
  },
  async run(chat, args) {
    const { project } = chat;
    const [name, request] = splitFirstWord(args);
    if (name) {
      const skill = await findInLibrary(project, 'skills', name);
      chat.append({
        type: 'briefing',
        title: `The user activated the skill ${skill.name}`,
        text: skillText(skill),
      });
      return { prompt: request };
    }

    const listing = (title: string, { items, warnings }: Library): string[] => {
      const rows = items.map((item) =>
        [item.name, item.description, displayPath(project.root, item.path)].map(plain),
      );
      return [
        ...(rows.length > 0 ? [table([title, 'Description', 'File'], rows)] : []),
        ...warnings.map(plain),
      ];
    };
    const parts = [
      ...listing('Skill', await loadLibrary(project, 'skills')),
      ...listing('Agent profile', await loadLibrary(project, 'agents')),
    ];
    return {
      text:
        parts.join('\n\n') || 'No skills yet. Add `.cass/skills/NAME/SKILL.md`, or ask Cass to create one.',
    };
  },
} satisfies Command;
