import type { ReactNode } from 'react';

/** A colour of the palette, applied with `data-tone`. */
export type Tone = 'grey' | 'blue' | 'teal' | 'violet' | 'green' | 'amber' | 'red';

export function Badge({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  return (
    <span className="badge" data-tone={tone}>
      {children}
    </span>
  );
}
