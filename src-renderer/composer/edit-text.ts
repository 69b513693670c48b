/** Replaces a range of a text box as typing would, so that undo takes it back. */
export function editText(
  box: HTMLTextAreaElement,
  text: string,
  start = box.selectionStart,
  end = box.selectionEnd,
): void {
  box.focus();
  box.setSelectionRange(start, end);
  // Deprecated, but nothing else adds to the browser's undo history.
  document.execCommand(text ? 'insertText' : 'delete', false, text);
}
