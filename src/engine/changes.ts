import type { Notifications } from '../db/notifications.ts';

/** Tells whoever waits on the database, here and on other instances, to look again. */
export class Changes {
  readonly #notifications: Notifications;
  readonly #listeners: (() => void)[] = [];

  constructor(notifications: Notifications) {
    this.#notifications = notifications;
    notifications.subscribe(() => this.#wake());
  }

  /** Whether other instances' announcements arrive. */
  get listening(): boolean {
    return this.#notifications.listening;
  }

  /** Call after a commit that may have made a job claimable or finished one. */
  announce(): void {
    this.#wake();
    this.#notifications.announce();
  }

  /** The listener runs often, so it must return at once when nobody waits. */
  subscribe(listener: () => void): void {
    this.#listeners.push(listener);
  }

  #wake(): void {
    for (const listener of this.#listeners) listener();
  }
}
