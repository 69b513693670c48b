import type { ReactNode } from 'react';
import { FULL_ACCESS_WARNING } from '#shared/mode-descriptions.ts';
import { call } from '../engine/index.ts';
import { Button, Dialog, toastError } from '../ui/index.ts';
import { chooseMode, useUnconfirmedChoice } from './choose-mode.ts';

export function FullAccessDialog(): ReactNode {
  const choice = useUnconfirmedChoice();
  if (!choice) return null;
  const close = (): void => useUnconfirmedChoice.setState(null, true);
  const skip = (): void => {
    close();
    chooseMode(choice, 'read-only');
  };
  const confirm = (): void => {
    close();
    call('permissions.confirmFullAccess', { project: choice.project }).then(
      () => chooseMode(choice, 'full-access'),
      toastError,
    );
  };
  const footer = (
    <>
      {choice.cycling && (
        <Button variant="quiet" className="mr-auto -ml-2" onClick={skip}>
          Skip to read-only
        </Button>
      )}
      <Button onClick={close}>{FULL_ACCESS_WARNING.no}</Button>
      <Button variant="danger" onClick={confirm}>
        {FULL_ACCESS_WARNING.yes}
      </Button>
    </>
  );
  return (
    <Dialog
      size="sm"
      title={FULL_ACCESS_WARNING.title}
      description={FULL_ACCESS_WARNING.detail}
      footer={footer}
      onClose={close}
    />
  );
}
