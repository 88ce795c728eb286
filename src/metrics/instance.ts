import { Gauge, type Registry } from 'prom-client';
import type { Engine } from '../engine/engine.ts';
import type { Tallies } from './tallies.ts';

const CALL_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60];

export type RequestObserver = (operation: string, status: number, seconds: number) => void;

export function timeRequests(tallies: Tallies): RequestObserver {
  const answered = tallies.counter({ name: 'leasehold_requests_total', help: 'Requests answered.' }, [
    'operation',
    'status',
  ]);
  const durations = tallies.histogram(
    {
      name: 'leasehold_request_duration_seconds',
      help: 'Time to answer, including a wait that was asked for.',
    },
    'operation',
    CALL_SECONDS,
  );
  tallies.beforeScrape(() => {
    for (const operation of durations.keys())
      for (const status of ['500', '503']) answered.open(operation, status);
  });
  return (operation, status, seconds) => {
    answered.add(operation, String(status));
    durations.observe(operation, seconds);
  };
}

export function timeStatements(tallies: Tallies, { db }: Engine): void {
  const durations = tallies.histogram(
    {
      name: 'leasehold_statement_duration_seconds',
      help: 'Time of a statement, including its wait for a connection.',
    },
    'statement',
    CALL_SECONDS,
  );
  const failures = tallies.counter(
    {
      name: 'leasehold_statement_errors_total',
      help: 'Statements that failed, other than to refuse a request.',
    },
    ['statement'],
  );
  tallies.beforeScrape(() => {
    for (const statement of durations.keys()) failures.open(statement);
  });
  db.onStatement((label, seconds, error) => {
    durations.observe(label, seconds);
    if (error && !error.sqlState?.startsWith('LH')) failures.add(label);
  });
}

export function watchInstance(registry: Registry, engine: Engine): void {
  const gauge = (name: string, help: string, read: () => number) =>
    new Gauge({
      name: `leasehold_${name}`,
      help,
      registers: [registry],
      collect() {
        this.set(read());
      },
    });
  const { db } = engine;
  gauge('waiting_claims', 'Claims that wait for a job.', () => engine.dispatcher.waitingCallers);
  gauge('awaited_jobs', 'Requests that wait for a job to finish.', () => engine.finishes.waiting);
  gauge('open_streams', "Streams that follow a job's events.", () => engine.lookout.size);
  gauge('listening', '1 while wake-ups from other instances arrive.', () => Number(engine.changes.listening));
  gauge('pool_size', 'The most database connections that may be open.', () => db.pool().size);
  gauge('pool_open', 'Open database connections.', () => db.pool().open);
  gauge('pool_busy', 'Database connections in use.', () => db.pool().open - db.pool().idle);
  gauge('pool_waiting', 'Statements that wait for a connection.', () => db.pool().waiting);
}
