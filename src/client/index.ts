export type * from '../contract/index.ts';
export { Leasehold } from './client.ts';
export type { CallOptions, ClientOptions } from './connection.ts';
export type { BulkOptions, EnqueueOptions } from './enqueue/producer.ts';
export type { Transaction } from './enqueue/transaction.ts';
export {
  ApiError,
  type ApiErrorCode,
  ConnectionError,
  JobFailedError,
  JobUnfinishedError,
  LeaseholdError,
  ValidationError,
} from './errors.ts';
export type { EventOptions } from './events/follow.ts';
export { JsonText, stringifyJson } from './json/json-text.ts';
export type { JsonMode } from './json/parse-answer.ts';
export type { JobLogger, LoggingContext } from './logging/logger.ts';
export type { EnqueueCall, Middleware } from './middleware.ts';
export type { NodeRequest, NodeResponse } from './push/node.ts';
export { Receiver, type ReceiverOptions } from './push/receiver.ts';
export {
  type Delivery,
  type DeliveryHeaders,
  InvalidDelivery,
  type PushedJob,
  type PushSecrets,
  Verifier,
} from './push/verifier.ts';
export type { SignalTarget, WaitOptions } from './resources/jobs.ts';
export type { BulkAction } from './resources/queues.ts';
export type {
  ChildOptions,
  Input,
  Recorded,
  Settled,
  Signal,
  SignalOptions,
  StepContext,
  StepHandler,
} from './steps/context.ts';
export { ChildFailed } from './steps/faults.ts';
export type { BatchContext, BatchHandler, BatchOptions } from './tasks/batch.ts';
export type { JobOptions, TaskJob, TaskJobOptions } from './tasks/job-options.ts';
export type { AsJson, StandardSchema } from './tasks/schema.ts';
export { defineTask, type Task, type TaskDefinition, type TaskHandler } from './tasks/task.ts';
export { type BulkTotals, bulkTotals, type EraseTotals, eraseTotals } from './totals.ts';
export {
  fetchTransport,
  type HttpRequest,
  type HttpResponse,
  type Transport,
} from './transport/transport.ts';
export {
  type AbortCause,
  FailJob,
  type FailOptions,
  type Handler,
  JobAborted,
  type JobContext,
  ReleaseJob,
  type ReleaseOptions,
  type WorkerJob,
} from './worker/handler.ts';
export type { WorkerHealth } from './worker/health.ts';
export type { Outcome, TaskWorkerOptions, WorkerOptions } from './worker/options.ts';
export { type StopOptions, Worker } from './worker/worker.ts';
