import type { ErrorReport } from '../../contract/index.ts';
import { LIMITS } from '../../contract/limits.ts';

const MESSAGE_LENGTH = 4096;
const STACK_LENGTH = 16_384;

export interface ErrorText {
  readonly message: string;
  readonly code: string | null;
  readonly stack: string | null;
}

/** A worker's error as PostgreSQL can store it. Refusing it would lose the failure along with the text. */
export function errorText(error: ErrorReport | undefined): ErrorText {
  return {
    message: clean(error?.message, MESSAGE_LENGTH) ?? 'The worker gave no message.',
    code: clean(error?.code, LIMITS.labelLength),
    stack: clean(error?.stack, STACK_LENGTH),
  };
}

function clean(text: string | undefined, length: number): string | null {
  if (!text) return null;
  // The cut must not leave half of a surrogate pair.
  const trimmed = text.length > length ? `${text.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…` : text;
  return trimmed.replace(/\p{Cs}/gu, '\uFFFD').replaceAll('\0', '\uFFFD');
}
