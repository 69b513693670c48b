import type { ReactNode } from 'react';
import icon from '../../resources/icon.svg';

/** The app's icon, enlarged past the margin that it keeps for a dock. */
export function Logo({ size }: { size: number }): ReactNode {
  return (
    <img src={icon} alt="" width={size} height={size} draggable={false} className="shrink-0 scale-124" />
  );
}
