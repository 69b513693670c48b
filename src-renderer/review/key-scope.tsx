import {
  createContext,
  useCallback,
  useContext,
  useEffect,
  useRef,
  useState,
  type ComponentProps,
  type KeyboardEvent,
  type ReactNode,
  type RefObject,
} from 'react';
import { isShortcut, isTyping } from '../ui/index.ts';
import { passOnPaneFocus } from '../window/window-store.ts';

type Keys = Record<string, (() => void) | undefined>;

interface Scope {
  keys: Set<Keys>;
  element: RefObject<HTMLElement | null>;
}

const ScopeContext = createContext<Scope>({ keys: new Set(), element: { current: null } });

/** An outline would lie under the editor. */
const FOCUS_RING =
  'after:pointer-events-none after:absolute after:inset-0 after:z-20 after:border-accent focus-visible:after:border';

/** A part of the window where single letters are commands. While typing they are text, and Esc stops typing. */
export function KeyScope({ children, ...rest }: ComponentProps<'section'>): ReactNode {
  const element = useRef<HTMLElement>(null);
  const [scope] = useState<Scope>(() => ({ keys: new Set(), element }));
  useEffect(passOnPaneFocus, []);

  // Events from dialogs and menus also bubble here, through their portals.
  const isInside = ({ currentTarget, target }: KeyboardEvent): boolean =>
    currentTarget.contains(target as Node);
  const handle = (event: KeyboardEvent, run: () => void): void => {
    event.preventDefault();
    event.stopPropagation();
    run();
  };

  return (
    <section
      ref={element}
      tabIndex={0}
      className={`relative flex min-h-0 flex-1 flex-col outline-none ${FOCUS_RING}`}
      onKeyDownCapture={(event) => {
        const typing = isTyping(event.target);
        const [, run] =
          [...scope.keys]
            .flatMap((keys) => Object.entries(keys))
            .find(([key]) => (!typing || key.startsWith('Mod+')) && isShortcut(event, key)) ?? [];
        if (run && isInside(event)) handle(event, run);
      }}
      onKeyDown={(event) => {
        if (event.key === 'Escape' && isTyping(event.target) && isInside(event))
          handle(event, () => element.current?.focus());
      }}
      {...rest}
    >
      <ScopeContext value={scope}>{children}</ScopeContext>
    </section>
  );
}

export function useKeys(keys: Keys): void {
  const scope = useContext(ScopeContext);
  useEffect(() => {
    scope.keys.add(keys);
    return () => void scope.keys.delete(keys);
  });
}

/** For a control that is about to go: focus would otherwise fall out of the scope, and its keys with it. */
export function useFocusScope(): () => void {
  const scope = useContext(ScopeContext);
  return useCallback(() => scope.element.current?.focus(), [scope]);
}
