import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { McpServerInfo, McpStatus } from '#shared/contract/mcp.ts';
import { MCP_STATUS_LABELS } from '#shared/views/mcp.ts';
import { count, oneLine } from '#shared/words.ts';
import { fire, useAction } from '../engine/index.ts';
import { Badge, Button, Spinner, Switch } from '../ui/index.ts';
import type { Tone } from '../ui/tones.ts';
import { showDialog } from '../window/window-store.ts';

const TONES: Record<McpStatus, Tone> = {
  untrusted: 'warning',
  off: 'neutral',
  connecting: 'neutral',
  connected: 'success',
  'sign-in': 'warning',
  failed: 'danger',
};

interface ServerProps {
  chat: string;
  server: McpServerInfo;
}

export function ServerCard({ chat, server }: ServerProps): ReactNode {
  const { name, target, source, status, problem, tools, log } = server;
  return (
    <section aria-label={name} className="rounded-lg border">
      <div className="flex items-center gap-3 p-3">
        <div className="min-w-0 flex-1">
          <div className="flex items-center gap-2">
            <span className="truncate font-medium">{name}</span>
            <Badge tone={TONES[status]}>
              {status === 'connecting' && <Spinner size={10} />}
              {MCP_STATUS_LABELS[status]}
            </Badge>
            <span className="truncate text-xs text-faint">{source}</span>
          </div>
          <div className="truncate font-mono text-xs text-faint" title={target}>
            {target}
          </div>
          {problem && (
            <div className="line-clamp-3 pt-1 text-xs wrap-anywhere text-danger" title={problem}>
              {problem}
            </div>
          )}
        </div>
        <ServerAction chat={chat} server={server} />
      </div>
      {tools.length > 0 && (
        <Fold title={`${tools.filter(({ enabled }) => enabled).length} of ${count(tools.length, 'tool')} on`}>
          {tools.map(({ name: tool, alias, description, enabled }) => (
            <Switch
              key={alias}
              label={tool}
              hint={oneLine(description, 140)}
              className="py-1.5"
              checked={enabled}
              onChange={(on) => fire('mcp.switchTool', { chat, alias, enabled: on })}
            />
          ))}
        </Fold>
      )}
      {log && (
        <Fold title="Log">
          <pre
            tabIndex={0}
            className="max-h-48 overflow-auto rounded-md bg-sunken p-2 font-mono text-xs whitespace-pre-wrap"
          >
            {log}
          </pre>
        </Fold>
      )}
    </section>
  );
}

function ServerAction({ chat, server: { name, status } }: ServerProps): ReactNode {
  const signIn = useAction('mcp.signIn');
  const actions: Record<McpStatus, [label: string, run: () => void]> = {
    untrusted: ['Review', () => showDialog('trust')],
    off: ['Connect', () => fire('mcp.connect', { chat, name })],
    failed: ['Try again', () => fire('mcp.connect', { chat, name })],
    connecting: ['Cancel', () => fire('mcp.disconnect', { chat, name })],
    connected: ['Disconnect', () => fire('mcp.disconnect', { chat, name })],
    'sign-in': [
      'Sign in',
      () => signIn.mutate({ chat, name }, { onSuccess: ({ url }) => window.open(url, '_blank', 'noopener') }),
    ],
  };
  const [label, run] = actions[status];
  return (
    <Button size="sm" busy={signIn.isPending} onClick={run}>
      {label}
    </Button>
  );
}

function Fold({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <details className="group border-t">
      <summary className="flex h-8 items-center gap-1.5 rounded-md px-3 text-xs text-muted hover:text-fg">
        <ChevronRight size={12} className="transition-transform group-open:rotate-90" />
        {title}
      </summary>
      <div className="px-3 pb-3">{children}</div>
    </details>
  );
}
