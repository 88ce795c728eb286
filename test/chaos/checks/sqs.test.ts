import { expect, test } from 'vitest';
import { at, brokenBy, call, UNKNOWN } from './stories.ts';

const STANDARD = { sqs: { visibilitySeconds: 1, deadLetterQueue: 'dead', maxReceiveCount: 2 } };
const FIFO = { sqs: { visibilitySeconds: 1, fifo: true } };

/** A message is a digit, and message 9 is poison. A handle is that digit and the number of the receive. */
const bodyOf = (id) => `{"key":"m${id}","plan":"${id === '9' ? 'poison' : 'plain'}"}`;
const messageIdOf = (id) => `12345678-1234-4000-8000-00000000000${id}`;

const send = (sent, id, more = {}) =>
  call('sendMessage', sent, { MessageBody: bodyOf(id) }, { MessageId: messageIdOf(id) }, more);

function receive(sent, handles, { queue = 'q', ...fields } = {}) {
  const Messages = handles.map((handle) => ({
    MessageId: messageIdOf(handle[0]),
    ReceiptHandle: handle,
    Body: bodyOf(handle[0]),
    MessageAttributes: { copy: { StringValue: bodyOf(handle[0]) } },
    Attributes: { ApproximateReceiveCount: handle[1] },
    ...fields,
  }));
  return call('receiveMessage', sent, { QueueUrl: `/${queue}` }, { Messages });
}

const remove = (sent, ReceiptHandle, more = {}) => call('deleteMessage', sent, { ReceiptHandle }, {}, more);
const hide = (sent, ReceiptHandle, VisibilityTimeout, more = {}) =>
  call('changeMessageVisibility', sent, { ReceiptHandle, VisibilityTimeout }, {}, more);

const record = (finished, [id, attempt], fields = {}) => ({
  ...{ id, attempt: Number(attempt), state: 'completed', group: 'g', payload: bodyOf(id) },
  ...{ finishedAt: at(finished), ...fields },
});
const deleted = (sent, handle, fields = {}) => [remove(sent, handle), record(sent + 1, handle, fields)];
const consumed = (sent, handle) => [receive(sent, [handle]), ...deleted(sent + 10, handle)];
const first = [send(0, '1'), receive(100, ['11'])];

test('an acknowledged message stays until a consumer deletes it, and arrives as it was sent', () => {
  expect(brokenBy([...first, ...deleted(200, '11')], STANDARD)).toEqual([]);
  expect(brokenBy([send(0, '1', UNKNOWN)], STANDARD)).toEqual([]);
  expect(brokenBy([send(0, '1')], STANDARD)).toEqual(['nothing lost']);
  expect(brokenBy([...first, record(200, '11')], STANDARD)).toEqual(['nothing lost']);
  for (const change of [{ Body: 'other' }, { MessageAttributes: {} }]) {
    const story = [send(0, '1'), receive(100, ['11'], change), ...deleted(200, '11')];
    expect(brokenBy(story, STANDARD)).toEqual(['content unchanged']);
  }
});

test('a message is hidden for as long as was asked', () => {
  const again = (sent, ...changes) => brokenBy([...first, ...changes, ...consumed(sent, '12')], STANDARD);
  expect(again(1100)).toEqual([]);
  expect(again(900)).toEqual(['visibility']);
  expect(again(900, hide(200, '11', 0, UNKNOWN))).toEqual([]);
  expect(again(1100, hide(200, '11', 3))).toEqual(['visibility']);
  expect(again(1100, hide(200, '11', 3, UNKNOWN))).toEqual([]);
});

test('only a timely, acknowledged delete is final', () => {
  const after = (removal) => brokenBy([...first, removal, ...consumed(2000, '12')], STANDARD);
  expect(after(remove(200, '11'))).toEqual(['delete is final']);
  expect(after(remove(200, '11', UNKNOWN))).toEqual([]);
  expect(after(remove(1200, '11'))).toEqual([]);
});

test('a FIFO receive has the next messages of a group, in order', () => {
  const story = (...receives) => [
    ...[send(0, '1'), send(10, '2'), ...receives],
    ...[...deleted(300, '11'), ...deleted(310, '21')],
  ];
  expect(brokenBy(story(receive(100, ['11', '21'])), FIFO)).toEqual([]);
  expect(brokenBy(story(receive(100, ['21', '11'])), FIFO)).toEqual(['FIFO order']);
  expect(brokenBy(story(receive(100, ['11']), receive(200, ['21'])), FIFO)).toEqual(['FIFO order']);
});

test('a message that is sent again is a second one only in a standard queue', () => {
  const copy = { payload: bodyOf('1') };
  const fields = { Body: copy.payload, MessageAttributes: { copy: { StringValue: copy.payload } } };
  const story = [send(0, '1', UNKNOWN), send(50, '1'), ...consumed(100, '11')];
  story.push(receive(200, ['21'], fields), ...deleted(210, '21', copy));
  expect(brokenBy(story, STANDARD)).toEqual([]);
  expect(brokenBy(story, FIFO)).toEqual(['deduplication']);
});

test('a poison message is received from the dead-letter queue after its receives', () => {
  const story = (handles, last, queue = 'dead') => [
    send(0, '9'),
    ...handles.map((handle, index) => receive(2000 * index + 100, [handle])),
    ...[receive(9000, [last], { queue }), ...deleted(9100, last, { queue })],
  ];
  expect(brokenBy(story(['91', '92'], '93'), STANDARD)).toEqual([]);
  expect(brokenBy(story(['91', '92', '93'], '94'), STANDARD)).toEqual(['redrive']);
  expect(brokenBy(story(['91'], '92'), STANDARD)).toEqual(['redrive']);
  expect(brokenBy(story(['91'], '92', 'q'), STANDARD)).toEqual(['redrive']);
});
