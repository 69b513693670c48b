import { ListTodo } from 'lucide-react';
import { useState, type FormEvent, type ReactNode } from 'react';
import { call } from '../engine/index.ts';
import { useChatRequest } from '../engine/use-chat-request.ts';
import { Button, EmptyState, Loaded, TextField, toastError } from '../ui/index.ts';
import type { PaneProps } from '../window/props.ts';
import { Board } from './board.tsx';

export function TodosPane({ chat }: PaneProps): ReactNode {
  const query = useChatRequest('todos.list', { chat });
  const [text, setText] = useState('');
  const add = (event: FormEvent): void => {
    event.preventDefault();
    setText('');
    call('todos.add', { chat, text }).catch((error: unknown) => {
      setText(text);
      toastError(error);
    });
  };

  return (
    <>
      <form onSubmit={add} className="flex gap-2 border-b p-3">
        <TextField
          label="New todo"
          hideLabel
          placeholder="Add a todo"
          className="flex-1"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Button type="submit" disabled={!text.trim()}>
          Add
        </Button>
      </form>
      <Loaded query={query}>
        {(cards) =>
          cards.length > 0 ? (
            <Board chat={chat} cards={cards} />
          ) : (
            <EmptyState icon={ListTodo} title="No todos yet">
              Cass lists its steps here during longer work. Add your own, and it sees them on its next step.
            </EmptyState>
          )
        }
      </Loaded>
    </>
  );
}
