import { Square } from 'lucide-react';
import { createContext, use, type ReactNode } from 'react';
import { fire } from '../../engine/index.ts';
import { Button } from '../../ui/index.ts';

/** Rows hold transcripts and transcripts hold rows. The outermost transcript closes that loop. */
export const NestedTranscripts = createContext<(chat: string) => ReactNode>(() => null);

export function SubAgentTranscript({ chat }: { chat: string }): ReactNode {
  return use(NestedTranscripts)(chat);
}

export function StopSubAgent({ chat }: { chat: string }): ReactNode {
  return (
    <Button
      size="sm"
      variant="quiet"
      icon={Square}
      aria-label="Stop sub-agent"
      className="ml-auto"
      onClick={() => fire('chat.cancel', { chat })}
    >
      Stop
    </Button>
  );
}
