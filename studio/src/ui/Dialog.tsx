import { X } from 'lucide-react';
import { type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import { Button, IconButton } from './Button';
import { Failure } from './states';

interface DialogProps {
  readonly title: string;
  readonly description?: ReactNode;
  readonly wide?: boolean;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. The browser traps the focus, and gives it back afterwards. */
export function Dialog({ title, description, wide, onClose, children }: DialogProps) {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('input, select, textarea')?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={ref} className={wide ? 'dialog wide' : 'dialog'} aria-labelledby={titleId} onClose={onClose}>
      <header>
        <h2 id={titleId}>{title}</h2>
        {description && <p className="muted">{description}</p>}
      </header>
      {children}
      <IconButton icon={X} label="Close" onClick={onClose} />
    </dialog>
  );
}

interface FormDialogProps extends Omit<DialogProps, 'children'> {
  /** The word on the button that submits. */
  readonly action: string;
  readonly danger?: boolean;
  readonly disabled?: boolean;
  /** The state of what `onSubmit` starts. */
  readonly progress?: { readonly isPending: boolean; readonly error: Error | null };
  readonly onSubmit: () => void;
  readonly otherActions?: ReactNode;
  readonly children?: ReactNode;
}

export function FormDialog(props: FormDialogProps) {
  const { action, danger, disabled, progress, onSubmit, otherActions, children, ...dialog } = props;
  return (
    <Dialog {...dialog}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <div className="dialog-body stack">
          {children}
          {progress?.error && <Failure error={progress.error} />}
        </div>
        <div className="dialog-actions row">
          <Button onClick={dialog.onClose}>Cancel</Button>
          {otherActions}
          <Button type="submit" look={danger ? 'danger' : 'primary'} busy={progress?.isPending} disabled={disabled}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
