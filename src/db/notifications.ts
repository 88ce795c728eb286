/** Wake-ups between instances. They carry no data and may be lost: a poll is the safety net. */
export interface Notifications {
  /** False while other instances' announcements cannot be heard, so that only the poll finds their writes. */
  readonly listening: boolean;
  /** Tells the other instances to look at the database. Call it after the commit; calls are debounced. */
  announce(): void;
  /** Called for another instance's announcement, and after a reconnection, which may have missed some. */
  subscribe(listener: () => void): void;
  close(): Promise<void>;
}

/** For a database that only one instance can open. */
export const ALONE: Notifications = {
  listening: true,
  announce: () => {},
  subscribe: () => {},
  close: async () => {},
};
