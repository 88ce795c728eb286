import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useToast } from './toasts.tsx';

interface ActionButtonProps {
  action: () => Promise<unknown>;
  /** What to tell the user when it has worked. */
  done: string;
  className?: string;
  children: ReactNode;
}

/** For an action that needs no confirmation. */
export function ActionButton({ action, done, className, children }: ActionButtonProps): ReactNode {
  const toast = useToast();
  const { mutate, isPending } = useMutation({
    // The message is fixed at the click: by the time of the answer, a toggle may offer the opposite.
    mutationFn: (_message: string) => action(),
    onSuccess: (_, text) => toast({ tone: 'green', text }),
    onError: (error) => toast({ tone: 'red', text: error.message }),
  });
  // Not `disabled`, which would drop the keyboard's focus.
  return (
    <button
      type="button"
      className={className}
      aria-busy={isPending}
      onClick={() => isPending || mutate(done)}
    >
      {children}
    </button>
  );
}
