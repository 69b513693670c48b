import type { ReactNode } from 'react';
import { Dialog, Kbd } from '../ui/index.ts';
import { WINDOW_COMMANDS } from './window-commands.ts';

type Shortcut = [action: string, ...keys: string[]];

const WRITING: Shortcut[] = [
  ['Send, or queue during a run', 'Enter'],
  ['Interrupt the run and send', 'Mod+Enter'],
  ['New line', 'Shift+Enter', 'Alt+Enter', 'Ctrl+J'],
  ['Earlier and later input', 'ArrowUp', 'ArrowDown'],
  ['Command, file, shell command', '/', '@', '!'],
  ['Complete, or change the effort', 'Tab'],
  ['Change the access mode', 'Shift+Tab'],
  ['Paste an image', 'Mod+V', 'Alt+V'],
  ['Scroll the chat', 'PageUp', 'PageDown'],
  ['Stop the run', 'Escape', 'Ctrl+C'],
  ['Open the timeline', 'Esc Esc'],
];

const ANSWERING: Shortcut[] = [
  ['Move between parts of the window', 'F6', 'Shift+F6'],
  ['Go to the waiting request', 'Mod+Shift+A'],
  ['Approve the request in focus', 'Y'],
  ['Reject the request in focus', 'N'],
];

export function ShortcutsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const window = WINDOW_COMMANDS.flatMap(({ title, shortcuts }): Shortcut[] =>
    shortcuts?.[0] ? [[title, shortcuts[0]]] : [],
  );
  return (
    <Dialog title="Keyboard shortcuts" size="lg" onClose={onClose}>
      <div tabIndex={0} className="grid gap-x-10 gap-y-6 outline-none md:grid-cols-2">
        <div className="flex flex-col gap-6">
          <Section title="In the message box" shortcuts={WRITING} />
          <Section title="Focus and approvals" shortcuts={ANSWERING} />
        </div>
        <Section title="Anywhere" shortcuts={window} />
      </div>
    </Dialog>
  );
}

function Section({ title, shortcuts }: { title: string; shortcuts: Shortcut[] }): ReactNode {
  return (
    <section>
      <h3 className="section-title mb-1">{title}</h3>
      <dl>
        {shortcuts.map(([action, ...keys]) => (
          <div key={action} className="flex min-h-7.5 items-center justify-between gap-4">
            <dt>{action}</dt>
            <dd className="flex gap-1 text-muted">
              {keys.map((key) => (
                <Kbd key={key}>{key}</Kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
