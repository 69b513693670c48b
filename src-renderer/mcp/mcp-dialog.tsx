import { FilePlus, Plug, RefreshCw, TriangleAlert } from 'lucide-react';
import { useState, type FormEvent, type ReactNode } from 'react';
import { useAction, useRequest } from '../engine/index.ts';
import { Banner, Button, Dialog, EmptyState, Loaded, TextField } from '../ui/index.ts';
import type { DialogProps } from '../window/props.ts';
import { perform } from '../window/window-store.ts';
import { ServerCard } from './server-card.tsx';

export function McpDialog({ chat, onClose }: DialogProps): ReactNode {
  const query = useRequest('mcp.overview', { chat });
  const command = (line: string, icon: typeof Plug, label: string): ReactNode => (
    <Button icon={icon} onClick={() => perform({ type: 'run-command', line })}>
      {label}
    </Button>
  );

  return (
    <Dialog
      title="MCP servers"
      description="Their tools join the agent's own, and go through the same approvals."
      size="lg"
      onClose={onClose}
      footer={command('/mcp load', RefreshCw, 'Reload files')}
    >
      <div className="flex flex-col gap-3">
        <Loaded query={query}>
          {({ servers, warnings }) => (
            <>
              {warnings.map((warning) => (
                <div key={warning} className="overflow-hidden rounded-lg">
                  <Banner tone="warning" icon={TriangleAlert}>
                    {warning}
                  </Banner>
                </div>
              ))}
              {servers.map((server) => (
                <ServerCard key={server.name} chat={chat} server={server} />
              ))}
              {servers.length === 0 && (
                <EmptyState
                  icon={Plug}
                  title="No servers yet"
                  action={command('/mcp init', FilePlus, 'Create .cass/mcp.json')}
                >
                  Connect one below for now, or keep a list with the project.
                </EmptyState>
              )}
            </>
          )}
        </Loaded>
        <ConnectForm chat={chat} />
      </div>
    </Dialog>
  );
}

function ConnectForm({ chat }: { chat: string }): ReactNode {
  const [name, setName] = useState('');
  const [target, setTarget] = useState('');
  const connect = useAction('mcp.connect');
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    const onSuccess = (): void => {
      setName('');
      setTarget('');
    };
    connect.mutate({ chat, name: name.trim(), target }, { onSuccess });
  };

  return (
    <form onSubmit={submit} className="flex items-end gap-2 pt-1">
      <TextField
        label="Name"
        className="w-28"
        placeholder="files"
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      <TextField
        label="Command or URL"
        mono
        className="flex-1"
        placeholder="npx -y @modelcontextprotocol/server-filesystem ."
        value={target}
        onChange={(event) => setTarget(event.target.value)}
      />
      <Button type="submit" busy={connect.isPending} disabled={!name.trim() || !target.trim()}>
        Add server
      </Button>
    </form>
  );
}
