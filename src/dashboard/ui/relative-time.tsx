import { type ReactNode, useSyncExternalStore } from 'react';
import { formatRelative, formatTime } from '../format/time.ts';

const clock = new EventTarget();
setInterval(() => clock.dispatchEvent(new Event('tick')), 1000);

function onTick(listener: () => void): () => void {
  clock.addEventListener('tick', listener);
  return () => clock.removeEventListener('tick', listener);
}

const wholeSecond = (): number => Math.ceil(Date.now() / 1000) * 1000;

export function RelativeTime({ time }: { time: string }): ReactNode {
  const text = useSyncExternalStore(onTick, () => formatRelative(time, wholeSecond()));
  return (
    <time dateTime={time} title={formatTime(time)}>
      {text}
    </time>
  );
}
