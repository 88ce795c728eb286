import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Queue, QueueSqs } from '../../client/index.ts';
import { DEFAULTS } from '../../contract/defaults.ts';
import { queueAddress } from '../addresses.ts';
import { formatCount, plural } from '../format/numbers.ts';
import { durationText } from '../forms/duration.ts';
import { Card } from '../ui/card.tsx';
import { type Fact, Facts } from '../ui/facts.tsx';

const orNone = (seconds: number | undefined): string => (seconds ? durationText(seconds) : 'None');

function factsOf({ name, defaults }: Queue, sqs: QueueSqs): Fact[] {
  const { redrive, maxMessageBytes } = sqs;
  const { leaseSeconds = DEFAULTS.leaseSeconds, expiresInSeconds } = defaults;
  const lease = durationText(leaseSeconds);
  const isFifo = name.endsWith('.fifo');
  const deduplication = `By id${sqs.deduplicatesByContent ? ' or content' : ''}, in ${sqs.deduplicatesByGroup ? 'each group' : 'the whole queue'}`;
  const deadLetters = redrive && (
    <p>
      <Link href={queueAddress(redrive.queue)}>{redrive.queue}</Link>, after{' '}
      {plural(redrive.maxReceiveCount, 'receive')}
    </p>
  );
  return [
    ['Type', isFifo ? 'FIFO' : 'Standard'],
    ['Dead-letter queue', deadLetters ?? 'None'],
    ['Visibility timeout', sqs.visibleAtOnce ? 'None' : `${lease}, the default lease`],
    [
      'Retention period',
      expiresInSeconds ? `${durationText(expiresInSeconds)}, the default expiry` : 'No limit',
    ],
    ['Delivery delay', orNone(sqs.delaySeconds)],
    ['Receive wait', orNone(sqs.waitSeconds)],
    ['Largest message', maxMessageBytes !== undefined && `${formatCount(maxMessageBytes)} bytes`],
    ['Deduplication', isFifo && deduplication],
  ];
}

export function SqsCard({ queue }: { queue: Queue }): ReactNode {
  if (!queue.sqs) return null;
  return (
    <Card
      title="SQS attributes"
      actions={<span className="muted small">Change them with SetQueueAttributes.</span>}
    >
      <div className="padded">
        <Facts facts={factsOf(queue, queue.sqs)} />
      </div>
    </Card>
  );
}
