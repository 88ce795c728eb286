/** Whether the caller of a waiting request is still there. Cheaper than an AbortSignal per request. */
export interface Presence {
  readonly gone: boolean;
  /** Sets the one listener for the caller's hanging up, in place of any earlier one. */
  onGone(listener: () => void): void;
}

export const ALWAYS_PRESENT: Presence = { gone: false, onGone: () => {} };
