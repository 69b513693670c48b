import {
  CalendarClock,
  ChartPie,
  FileDiff,
  GitBranch,
  ListTodo,
  ScanEye,
  type LucideIcon,
} from 'lucide-react';
import type { ComponentType } from 'react';
import type { PaneName } from '#shared/actions.ts';
import { LoadingState } from '../ui/index.ts';
import { lazyExport } from '../window/lazy-export.tsx';
import type { PaneProps } from '../window/props.ts';

export interface Pane {
  title: string;
  icon: LucideIcon;
  shortcut: string;
  View: ComponentType<PaneProps>;
}

export const PANES: Record<PaneName, Pane> = {
  review: {
    title: 'Review',
    icon: ScanEye,
    shortcut: 'Mod+6',
    View: lazyExport(() => import('../review/review-pane.tsx'), 'ReviewPane', LoadingState),
  },
  changes: {
    title: 'Changes',
    icon: FileDiff,
    shortcut: 'Mod+1',
    View: lazyExport(() => import('../changes/changes-pane.tsx'), 'ChangesPane', LoadingState),
  },
  todos: {
    title: 'Todos',
    icon: ListTodo,
    shortcut: 'Mod+2',
    View: lazyExport(() => import('../todos/todos-pane.tsx'), 'TodosPane', LoadingState),
  },
  timeline: {
    title: 'Timeline',
    icon: GitBranch,
    shortcut: 'Mod+3',
    View: lazyExport(() => import('../timeline/timeline-pane.tsx'), 'TimelinePane', LoadingState),
  },
  tasks: {
    title: 'Tasks',
    icon: CalendarClock,
    shortcut: 'Mod+4',
    View: lazyExport(() => import('../tasks/tasks-pane.tsx'), 'TasksPane', LoadingState),
  },
  context: {
    title: 'Context',
    icon: ChartPie,
    shortcut: 'Mod+5',
    View: lazyExport(() => import('../context/context-pane.tsx'), 'ContextPane', LoadingState),
  },
};

export const PANE_NAMES = Object.keys(PANES) as PaneName[];
