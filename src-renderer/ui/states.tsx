import { CircleAlert, type LucideIcon } from 'lucide-react';
import { Component, type ReactNode } from 'react';
import { Button } from './button.tsx';
import { Spinner } from './spinner.tsx';

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  /** What would fill this place. */
  children?: ReactNode;
  /** The next step. */
  action?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyStateProps): ReactNode {
  return (
    <div className="flex h-full flex-1 flex-col items-center justify-center gap-1 p-8 text-center">
      {Icon && (
        <div className="mb-2 flex size-10 shrink-0 items-center justify-center rounded-xl border bg-sunken text-muted">
          <Icon size={18} />
        </div>
      )}
      <div className="font-medium">{title}</div>
      {children && <div className="max-w-80 text-pretty wrap-anywhere text-faint">{children}</div>}
      {action && <div className="mt-3 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

export function ErrorState({ error, onRetry }: { error: Error | string; onRetry?: () => void }): ReactNode {
  return (
    <EmptyState
      icon={CircleAlert}
      title="This could not be shown"
      action={onRetry && <Button onClick={() => onRetry()}>Try again</Button>}
    >
      <span role="alert">{typeof error === 'string' ? error : error.message}</span>
    </EmptyState>
  );
}

/** Appears after a moment, so that quick loads do not flicker. */
export function LoadingState(): ReactNode {
  return (
    <div className="flex h-full flex-1 items-center justify-center p-8 text-faint transition-opacity delay-200 starting:opacity-0">
      <Spinner size={18} label="Loading" />
    </div>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.error) return <ErrorState error={query.error} onRetry={query.refetch} />;
  return query.data === undefined ? <LoadingState /> : children(query.data);
}

/** Keeps a fault in one part of the window from blanking the rest. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    return <ErrorState error={error} onRetry={() => this.setState({ error: undefined })} />;
  }
}
