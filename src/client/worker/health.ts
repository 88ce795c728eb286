export interface WorkerHealth {
  /** The worker runs, and stuck handlers hold less than half of it. False means that a restart would help. */
  ok: boolean;
  /** The handlers that are running, stuck ones included. */
  running: number;
  /** The handlers that run on `stuckSeconds` after they were told to stop. */
  stuck: number;
  /** The service answered the worker's last call. */
  connected: boolean;
}

/** Answers every request with the health, until the signal is aborted. Resolves once it listens. */
export function serveHealth(
  health: () => WorkerHealth,
  port: number,
  host: string | undefined,
  signal: AbortSignal,
): Promise<void> {
  const http = globalThis.process?.getBuiltinModule?.('node:http');
  if (!http) throw new TypeError('`healthPort` needs Node.js. Elsewhere, serve `worker.health()` yourself.');
  const server = http.createServer((_request, response) => {
    const answer = health();
    response.writeHead(answer.ok ? 200 : 503, { 'content-type': 'application/json' });
    response.end(JSON.stringify(answer));
  });
  signal.addEventListener('abort', () => server.close().closeAllConnections());
  return new Promise((resolve, reject) => {
    server.on('error', (cause) =>
      reject(new Error(`The health check cannot listen on port ${port}: ${cause.message}`, { cause })),
    );
    server.listen({ port, host }, resolve);
  });
}
