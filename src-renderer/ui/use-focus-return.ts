import { useState } from 'react';

/** For a dialog's `onCloseAutoFocus`: gives focus back to where it was, unless something else has taken it. */
export function useFocusReturn(): (event: Event) => void {
  const [before] = useState(document.activeElement);
  return (event) => {
    event.preventDefault();
    if (document.activeElement === document.body && before instanceof HTMLElement) before.focus();
  };
}
