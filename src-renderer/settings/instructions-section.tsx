import type { ReactNode } from 'react';
import { useAction, useRequest } from '../engine/index.ts';
import { Button, Loaded, TextArea } from '../ui/index.ts';

export interface InstructionsDraft {
  text: string;
  /** What the file held when the user began to type. */
  base: string;
}

interface InstructionsSectionProps {
  /** Held by the dialog, so that it outlasts a look at another section. */
  draft?: InstructionsDraft;
  onDraft: (draft: InstructionsDraft | undefined) => void;
}

export function InstructionsSection({ draft, onDraft }: InstructionsSectionProps): ReactNode {
  const save = useAction('settings.saveInstructions');
  return (
    <Loaded query={useRequest('settings.instructions', {})}>
      {(saved) => (
        <div className="flex flex-1 flex-col gap-3 pt-3">
          <TextArea
            label="Instructions for every project"
            mono
            className="flex-1"
            placeholder="Answer briefly. Run the tests before you say that something works."
            hint="Kept in global.md, and given to the model in every chat. A project's own go in its CASS.md or AGENTS.md."
            value={draft?.text ?? saved}
            onChange={({ target: { value: text } }) =>
              onDraft(text === saved ? undefined : { text, base: draft?.base ?? saved })
            }
          />
          <div className="flex justify-end gap-2">
            <Button disabled={!draft} onClick={() => onDraft(undefined)}>
              Discard
            </Button>
            <Button
              variant="primary"
              disabled={!draft}
              busy={save.isPending}
              onClick={() => draft && save.mutate(draft, { onSuccess: () => onDraft(undefined) })}
            >
              Save
            </Button>
          </div>
        </div>
      )}
    </Loaded>
  );
}
