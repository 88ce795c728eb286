// Loaded before the service, to put the process's clock five minutes ahead.
const RealDate = Date;
const now = () => RealDate.now() + 300_000;

globalThis.Date = class extends RealDate {
  static now = now;

  constructor(...parts) {
    super(...(parts.length === 0 ? [now()] : parts));
  }
};
