// Just enough of SQS for the workloads, with nothing checked or stored on disk. What the SDK reaches against it is
// about the most that it can reach against any server.
import { hash } from 'node:crypto';
import { createServer } from 'node:http';

interface Entry {
  Id?: string;
  MessageBody: string;
}

type Input = Entry & { Entries: Entry[]; MaxNumberOfMessages: number; QueueName: string };

const port = Number(process.argv[2]);
const waiting: object[] = [];
let sent = 0;

function send({ Id, MessageBody: Body }: Entry): object {
  const [MessageId, digest] = [String(++sent), hash('md5', Body)];
  waiting.push({ MessageId, ReceiptHandle: MessageId, Body, MD5OfBody: digest });
  return { Id, MessageId, MD5OfMessageBody: digest };
}

const ACTIONS: Record<string, (input: Input) => object> = {
  CreateQueue: ({ QueueName }) => ({ QueueUrl: `http://127.0.0.1:${port}/000000000000/${QueueName}` }),
  GetQueueAttributes: () => ({ Attributes: { ApproximateNumberOfMessages: String(waiting.length) } }),
  SendMessage: send,
  SendMessageBatch: ({ Entries }) => ({ Successful: Entries.map(send) }),
  ReceiveMessage: ({ MaxNumberOfMessages }) => ({ Messages: waiting.splice(-MaxNumberOfMessages) }),
  DeleteMessage: () => ({}),
  DeleteMessageBatch: ({ Entries }) => ({ Successful: Entries.map(({ Id }) => ({ Id })) }),
};

createServer({ keepAliveTimeout: 0 }, (request, response) => {
  const action = ACTIONS[String(request.headers['x-amz-target']).replace('AmazonSQS.', '')];
  let body = '';
  request.on('data', (chunk) => {
    body += chunk;
  });
  request.on('end', () => {
    response.setHeader('content-type', 'application/x-amz-json-1.0');
    response.end(JSON.stringify(action?.(JSON.parse(body))));
  });
}).listen(port, '127.0.0.1');
