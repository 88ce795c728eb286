import { type KeyboardEvent, type ReactNode, useEffect, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { jobAddress, queueAddress } from '../addresses.ts';
import { useQueues } from '../api/lists.ts';
import { Input } from '../forms/field.tsx';
import { Clipped } from '../ui/clipped.tsx';
import { Dialog, useCloseDialog } from '../ui/dialog.tsx';
import { useSections } from './sections.ts';

interface Destination {
  kind: string;
  name: string;
  path: string;
}

function useDestinations(search: string): Destination[] {
  const queues = (useQueues().data ?? []).map(({ name }) => ({
    kind: 'Queue',
    name,
    path: queueAddress(name),
  }));
  const pages = useSections().map(({ title, path }) => ({ kind: 'Page', name: title, path }));
  const matches = [...queues, ...pages].filter(({ name }) =>
    name.toLowerCase().includes(search.toLowerCase()),
  );
  const job = search ? [{ kind: 'Job', name: search, path: jobAddress(search) }] : [];
  return [...matches.slice(0, 8), ...job];
}

export function GoToDialog(): ReactNode {
  const [search, setSearch] = useState('');
  const [chosen, setChosen] = useState(0);
  const destinations = useDestinations(search.trim());
  const close = useCloseDialog();
  // Until the queues have loaded, a queue's name would be taken for a job's id, so Enter waits for them.
  const { isPending } = useQueues();
  const [enteredEarly, setEnteredEarly] = useState(false);
  useEffect(() => {
    if (enteredEarly && !isPending) go(destinations[chosen]);
  });

  function go(destination: Destination | undefined): void {
    if (!destination) return;
    close();
    navigate(destination.path);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && isPending) setEnteredEarly(true);
    else if (event.key === 'Enter') go(destinations[chosen]);
    else if (event.key === 'ArrowDown') setChosen(Math.min(chosen + 1, destinations.length - 1));
    else if (event.key === 'ArrowUp') setChosen(Math.max(chosen - 1, 0));
    else return;
    event.preventDefault();
  }

  return (
    <Dialog title="Go to">
      <Input
        label="Queue, page or job id"
        value={search}
        onKeyDown={onKeyDown}
        onChange={(event) => {
          setSearch(event.target.value);
          setChosen(0);
        }}
      />
      <ul className="destinations">
        {destinations.map((destination, index) => (
          <li key={destination.path}>
            <button
              type="button"
              className="quiet"
              aria-current={index === chosen}
              onClick={() => go(destination)}
            >
              <Clipped text={destination.name} />
              <span className="muted">{destination.kind}</span>
            </button>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}
