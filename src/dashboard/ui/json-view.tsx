import { type ReactNode, useMemo, useState } from 'react';
import { layOutJson } from '../format/json.ts';
import { plural } from '../format/numbers.ts';
import { Code } from './code.tsx';

/** A megabyte of JSON has too many tokens to give each an element. */
const PREVIEW_CHARACTERS = 20_000;

function preview(json: string): { parts: ReactNode[]; whole: boolean } {
  const parts: ReactNode[] = [];
  let room = PREVIEW_CHARACTERS;
  for (const { kind, text } of layOutJson(json)) {
    parts.push(
      <span key={parts.length} className={`json-${kind}`}>
        {text.slice(0, room)}
      </span>,
    );
    room -= text.length;
    if (room < 0) return { parts, whole: false };
  }
  return { parts, whole: true };
}

export function JsonView({ json }: { json: string }): ReactNode {
  const { parts, whole } = useMemo(() => preview(json), [json]);
  const [asSent, setAsSent] = useState(false);
  if (asSent) return <Code text={json} />;
  return (
    <div className="stack">
      <Code text={json}>{parts}</Code>
      {!whole && (
        <button type="button" onClick={() => setAsSent(true)}>
          Show all {plural(json.length, 'character')} as sent
        </button>
      )}
    </div>
  );
}
