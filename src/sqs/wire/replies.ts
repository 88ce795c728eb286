import { randomUUID } from 'node:crypto';
import type { Problem, ProblemCode } from '../../contract/index.ts';
import { type ErrorShape, SqsError } from '../errors.ts';
import type { Fields } from './input.ts';
import { SHAPES } from './shapes.ts';
import { element, membersXml, textElement, xmlDocument } from './xml.ts';

export type Protocol = 'json' | 'query';

export interface Reply {
  readonly status: number;
  readonly headers: Record<string, string>;
  readonly text: string;
}

const CONTENT_TYPES = { json: 'application/x-amz-json-1.0', query: 'text/xml; charset=utf-8' };

/** SDKs try again after `RequestThrottled`, `InternalFailure` and `ServiceUnavailable`, and after none of the rest. */
const SHAPE_OF_PROBLEM: Readonly<Record<ProblemCode, ErrorShape>> = {
  invalid_request: 'InvalidParameterValue',
  too_large: 'InvalidParameterValue',
  unauthorized: 'InvalidClientTokenId',
  forbidden: 'AccessDenied',
  not_found: 'ResourceNotFoundException',
  lease_lost: 'ReceiptHandleIsInvalid',
  invalid_state: 'InvalidState',
  unique_conflict: 'InvalidState',
  queue_full: 'RequestThrottled',
  internal: 'InternalFailure',
  unavailable: 'ServiceUnavailable',
};

export const sqsErrorFor = ({ code, message }: Problem): SqsError =>
  new SqsError(SHAPE_OF_PROBLEM[code], message);

export function successReply(protocol: Protocol, action: string, output: object): Reply {
  const requestId = randomUUID();
  const headers = { 'content-type': CONTENT_TYPES[protocol], 'x-amzn-requestid': requestId };
  if (protocol === 'json') return { status: 200, headers, text: JSON.stringify(output) };
  const shape = SHAPES[action]?.output;
  const result = shape ? element(`${action}Result`, membersXml(shape, output as Fields)) : '';
  const metadata = element('ResponseMetadata', element('RequestId', requestId));
  return { status: 200, headers, text: xmlDocument(`${action}Response`, result + metadata) };
}

export function errorReply(protocol: Protocol, { shape, code, status, message }: SqsError): Reply {
  const requestId = randomUUID();
  const fault = status >= 500 ? 'Receiver' : 'Sender';
  const headers: Reply['headers'] = {
    'content-type': CONTENT_TYPES[protocol],
    'x-amzn-requestid': requestId,
  };
  if (protocol === 'json') {
    headers['x-amzn-query-error'] = `${code};${fault}`;
    // A message may quote half of a surrogate pair, which strict parsers refuse even when it is escaped.
    const body = { __type: `com.amazonaws.sqs#${shape}`, message: Buffer.from(message).toString() };
    return { status, headers, text: JSON.stringify(body) };
  }
  const error = `${element('Type', fault)}${element('Code', code)}${textElement('Message', message)}<Detail/>`;
  const text = xmlDocument('ErrorResponse', element('Error', error) + element('RequestId', requestId));
  return { status, headers, text };
}
