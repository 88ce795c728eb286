import { Check, Copy } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';

interface CodeProps {
  /** What is copied, and shown unless there are children. */
  text: string;
  children?: ReactNode;
}

export function Code({ text, children }: CodeProps): ReactNode {
  const block = useRef<HTMLPreElement>(null);
  const [copied, setCopied] = useState(false);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      // Pages on plain HTTP have no clipboard, so the text is selected for copying by hand.
      if (block.current) getSelection()?.selectAllChildren(block.current);
    }
  }

  return (
    <div className="code">
      <pre ref={block}>{children ?? text}</pre>
      <button
        type="button"
        className="quiet"
        aria-label={copied ? 'Copied' : 'Copy'}
        onClick={copy}
        onBlur={() => setCopied(false)}
      >
        {copied ? <Check /> : <Copy />}
      </button>
    </div>
  );
}
