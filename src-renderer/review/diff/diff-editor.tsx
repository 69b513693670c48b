import { useEffect, useRef, type ReactNode } from 'react';
import { useIsDark } from '../../ui/index.ts';
import './diff-editor.css';
import { DiffSession, type DiffTexts } from './session.ts';
import { applyTheme } from './theme.ts';

interface DiffEditorProps extends DiffTexts {
  onSession: (session: DiffSession | undefined) => void;
}

export function DiffEditor({ path, before, after, onSession }: DiffEditorProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const isDark = useIsDark();

  useEffect(() => applyTheme(isDark), [isDark]);
  useEffect(() => {
    if (!container.current) return undefined;
    const session = new DiffSession(container.current, { path, before, after });
    onSession(session);
    return () => {
      onSession(undefined);
      session.dispose();
    };
  }, [path, before, after, onSession]);

  return <div ref={container} className="absolute inset-0 font-mono" />;
}
