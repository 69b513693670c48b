/** Sixty numbered lines, with some replaced: `numbered({ 5: 'five' })`. */
export function numbered(changes = {}, ending = '\n') {
  return Array.from({ length: 60 }, (_, index) => (changes[index + 1] ?? `line ${index + 1};`) + ending).join(
    '',
  );
}

export const edit = (path, line, text) => ({
  name: 'edit_file',
  input: { path, old_string: `line ${line};`, new_string: text },
});
export const write = (path, content) => ({ name: 'write_file', input: { path, content } });
export const reading = (...paths) => ({
  calls: paths.map((path) => ({ name: 'read_file', input: { path } })),
});

export const reviewIn = ({ page }) => page.getByRole('region', { name: 'Review' });
export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const bar = (scope, name) => scope.getByRole('group', { name, exact: true });
export const transcriptOf = ({ page }) => page.getByRole('log', { name: 'Transcript' });

/** All that the model's last request held. */
export const toldTo = ({ model }) =>
  model.requests
    .at(-1)
    .messages.map(({ text }) => text)
    .join('\n');
