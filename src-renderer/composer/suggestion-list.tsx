import { FileText, Folder } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Suggestion, Suggestions } from './use-suggestions.ts';

const ICONS = { file: FileText, folder: Folder, command: undefined };

const keepInView = (option: HTMLElement | null): void => {
  option?.scrollIntoView({ block: 'nearest' });
};

export function SuggestionList(props: {
  suggestions: Suggestions;
  onPick: (item: Suggestion) => void;
}): ReactNode {
  const { suggestions, onPick } = props;
  return (
    <div
      id="suggestions"
      role="listbox"
      aria-label="Suggestions"
      aria-busy={!suggestions.fresh}
      tabIndex={0}
      // Focus stays in the text box.
      onMouseDown={(event) => event.preventDefault()}
      className="popover absolute inset-x-0 bottom-full mb-2 max-h-[min(288px,40vh)] scroll-py-1 overflow-y-auto rounded-xl p-1"
    >
      {suggestions.items.map((item, index) => {
        const Icon = ICONS[item.kind];
        const active = index === suggestions.active;
        return (
          <div
            key={`${item.text} ${item.detail}`}
            id={`suggestion-${index}`}
            ref={active ? keepInView : undefined}
            role="option"
            aria-selected={active}
            onPointerMove={() => !active && suggestions.setActive(index)}
            onClick={() => onPick(item)}
            className="menu-item gap-2.5 px-2.5"
          >
            {Icon && <Icon size={14} className="text-faint" />}
            <span className={`max-w-full shrink-0 truncate font-mono text-xs ${Icon ? '' : 'min-w-28'}`}>
              {item.label}
            </span>{' '}
            <span className="truncate text-xs text-faint">{item.detail}</span>
          </div>
        );
      })}
    </div>
  );
}
