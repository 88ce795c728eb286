import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Dialog, useCloseDialog } from '../ui/dialog.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { useToast } from '../ui/toasts.tsx';

interface FormProps {
  submit: (form: FormData) => Promise<unknown>;
  /** The label of the button. */
  verb: string;
  danger?: boolean;
  otherActions?: ReactNode;
  children: ReactNode;
}

/** A refusal is shown beside the button, and what was typed stays. */
export function Form({ submit, verb, danger, otherActions, children }: FormProps): ReactNode {
  const { mutate, isPending, error } = useMutation({ mutationFn: submit });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (!isPending) mutate(new FormData(event.currentTarget));
      }}
    >
      {children}
      <ErrorNotice error={error} />
      <footer className="row spread">
        <button type="submit" className={danger ? 'danger' : 'primary'} aria-busy={isPending}>
          {verb}
        </button>
        {otherActions}
      </footer>
    </form>
  );
}

export function FormDialog({ title, done, ...form }: FormProps & { title: string; done: string }): ReactNode {
  const close = useCloseDialog();
  const toast = useToast();

  async function submit(data: FormData): Promise<void> {
    await form.submit(data);
    close();
    toast({ tone: 'green', text: done });
  }

  return (
    <Dialog title={title}>
      <Form {...form} submit={submit} />
    </Dialog>
  );
}
