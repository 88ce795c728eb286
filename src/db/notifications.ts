/** Wake-ups between instances. They carry no data and may be lost: a poll is the safety net. */
export interface Notifications {
  /** Tells the other instances to look at the database. Call it after the commit; calls are debounced. */
  announce(): void;
  /** Called for another instance's announcement, and after a reconnection, which may have missed some. */
  subscribe(listener: () => void): void;
  close(): Promise<void>;
}
