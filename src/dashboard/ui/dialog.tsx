import { X } from 'lucide-react';
import {
  createContext,
  type ReactNode,
  use,
  useEffect,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from 'react';
import { useLocationProperty } from 'wouter/use-browser-location';

const ShowDialog = createContext<(dialog: ReactNode) => void>(() => {});

/** Dialogs live above the page, so that one stays open when a refresh removes the row that opened it. */
export function DialogHost({ children }: { children: ReactNode }): ReactNode {
  const [dialog, setDialog] = useState<ReactNode>(null);
  const address = useLocationProperty(() => location.href);
  // biome-ignore lint/correctness/useExhaustiveDependencies: leaving a page closes its dialog
  useEffect(() => setDialog(null), [address]);
  return (
    <ShowDialog value={setDialog}>
      {children}
      {dialog}
    </ShowDialog>
  );
}

export const useShowDialog = (): ((dialog: ReactNode) => void) => use(ShowDialog);

export function useCloseDialog(): () => void {
  const show = useShowDialog();
  return () => show(null);
}

export function Dialog({ title, children }: { title: string; children: ReactNode }): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  const close = useCloseDialog();
  const id = useId();

  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('input, select, textarea')?.focus();
    // Closing it before it is removed gives the focus back to whatever opened it.
    return () => dialog?.close();
  }, []);

  return (
    <dialog ref={element} aria-labelledby={id} onClose={(event) => event.currentTarget.open || close()}>
      <div className="stack">
        <header className="row">
          <h2 id={id}>{title}</h2>
          <button type="button" className="quiet" aria-label="Close" onClick={close}>
            <X />
          </button>
        </header>
        {children}
      </div>
    </dialog>
  );
}

interface DialogButtonProps {
  dialog: ReactNode;
  className?: string;
  /** For a button that shows only an icon. */
  label?: string;
  children: ReactNode;
}

export function DialogButton({ dialog, className, label, children }: DialogButtonProps): ReactNode {
  const show = useShowDialog();
  return (
    <button type="button" className={className} aria-label={label} title={label} onClick={() => show(dialog)}>
      {children}
    </button>
  );
}
