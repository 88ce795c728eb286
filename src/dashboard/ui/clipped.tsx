import type { ReactNode } from 'react';

/** Users' text on one line. `bdi` keeps right-to-left text from reordering what surrounds it. */
export function Clipped({ text }: { text: string }): ReactNode {
  return (
    <bdi className="clipped" title={text}>
      {text}
    </bdi>
  );
}
