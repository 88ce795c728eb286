import { focusManager } from '@tanstack/react-query';
import { Pause, Unplug } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useLocation } from 'wouter';
import { useQueues } from '../api/lists.ts';
import { Notice } from '../ui/notice.tsx';
import { RelativeTime } from '../ui/relative-time.tsx';
import { Brand } from './brand.tsx';
import { Navigation } from './navigation.tsx';
import { useShortcuts } from './shortcuts.tsx';
import { Tools } from './tools.tsx';

/** Old numbers must never pass for live ones. */
function OutOfReach(): ReactNode {
  const { error, data, dataUpdatedAt } = useQueues();
  if (!error || !data) return null;
  return (
    <Notice tone="red" icon={Unplug}>
      <strong>
        This page was last updated <RelativeTime time={new Date(dataUpdatedAt).toISOString()} />.
      </strong>{' '}
      {error.message}
    </Notice>
  );
}

function Frozen({ thaw }: { thaw: () => void }): ReactNode {
  useEffect(() => {
    // Queries refresh only while they believe that the window is being looked at.
    focusManager.setFocused(false);
    return () => focusManager.setFocused(undefined);
  }, []);
  const resume = (
    <button type="button" onClick={thaw}>
      Resume updates
    </button>
  );
  return (
    <Notice tone="blue" icon={Pause} action={resume}>
      Live updates are stopped.
    </Notice>
  );
}

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const [frozen, setFrozen] = useState(false);
  const [location] = useLocation();
  const content = useRef<HTMLElement>(null);
  const shown = useRef(location);
  useShortcuts();

  // As after a page load, the keyboard and screen readers start again at the top.
  useEffect(() => {
    if (shown.current === location) return;
    shown.current = location;
    content.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [location]);

  return (
    <div className="shell">
      <a className="button skip-link" href="#content">
        Skip to the content
      </a>
      <header className="sidebar">
        <Brand />
        <Navigation />
        <Tools freeze={() => setFrozen(true)} />
      </header>
      <main id="content" className="content" ref={content} tabIndex={-1}>
        <OutOfReach />
        {frozen && <Frozen thaw={() => setFrozen(false)} />}
        {children}
      </main>
    </div>
  );
}
