import { CircleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from './badge.tsx';

interface NoticeProps {
  tone: Tone;
  icon?: LucideIcon;
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone, icon: Icon = CircleAlert, action, children }: NoticeProps): ReactNode {
  return (
    <div className="notice finding" data-tone={tone} role={tone === 'red' ? 'alert' : undefined}>
      <Icon />
      <div>{children}</div>
      {action}
    </div>
  );
}

export function ErrorNotice({ error }: { error: Error | null | undefined }): ReactNode {
  return error && <Notice tone="red">{error.message}</Notice>;
}
