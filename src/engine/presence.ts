/** Whether the caller of a waiting request is still there. Cheaper than an AbortSignal per request. */
export interface Presence {
  readonly gone: boolean;
  /** Registers the one listener for the caller's hanging up. */
  onGone(listener: () => void): void;
}

export const ALWAYS_PRESENT: Presence = { gone: false, onGone: () => {} };
