/** `content` is a message's own text. Its action judges that, so that one bad entry does not fail a batch. */
export type Scalar = 'string' | 'content' | 'integer' | 'boolean' | 'blob';

/** The Query protocol repeats `queryName` for each item, in place of the member's own name. */
export interface List {
  readonly item: Shape;
  readonly queryName: string;
}

/** In the Query protocol it is a list of entries, each with a `keyName` and a `Value`. */
export interface Dictionary {
  readonly value: Shape;
  readonly queryName: string;
  readonly keyName: string;
}

export interface Structure {
  readonly members: readonly { readonly name: string; readonly shape: Shape; readonly required: boolean }[];
}

export type Shape = Scalar | List | Dictionary | Structure;

export interface ActionShapes {
  readonly input: Structure;
  readonly output?: Structure;
}

/** A name that ends in `!` is required. */
type Members = Readonly<Record<string, Shape>>;

const structure = (members: Members): Structure => ({
  members: Object.entries(members).map(([name, shape]) => ({
    name: name.replace('!', ''),
    shape,
    required: name.endsWith('!'),
  })),
});
const list = (queryName: string, item: Shape = 'string'): List => ({ item, queryName });
const dictionary = (queryName: string, value: Shape = 'string', keyName = 'Name'): Dictionary => ({
  value,
  queryName,
  keyName,
});
const action = (input: Members, output?: Members): ActionShapes => ({
  input: structure(input),
  output: output && structure(output),
});

const queue: Members = { 'QueueUrl!': 'string' };
const receipt: Members = { 'ReceiptHandle!': 'string' };
const page: Members = { NextToken: 'string', MaxResults: 'integer' };
const attributes = dictionary('Attribute');
const tags = dictionary('Tag', 'string', 'Key');

const attributeValue = structure({
  StringValue: 'content',
  BinaryValue: 'blob',
  StringListValues: list('StringListValue'),
  BinaryListValues: list('BinaryListValue', 'blob'),
  'DataType!': 'string',
});
const newMessage: Members = {
  'MessageBody!': 'content',
  DelaySeconds: 'integer',
  MessageAttributes: dictionary('MessageAttribute', attributeValue),
  MessageSystemAttributes: dictionary('MessageSystemAttribute', attributeValue),
  MessageDeduplicationId: 'string',
  MessageGroupId: 'string',
};
const sentMessage: Members = {
  MessageId: 'string',
  MD5OfMessageBody: 'string',
  MD5OfMessageAttributes: 'string',
  MD5OfMessageSystemAttributes: 'string',
  SequenceNumber: 'string',
};
const message = structure({
  MessageId: 'string',
  ReceiptHandle: 'string',
  MD5OfBody: 'string',
  Body: 'content',
  Attributes: attributes,
  MD5OfMessageAttributes: 'string',
  MessageAttributes: dictionary('MessageAttribute', attributeValue),
});
const failure = structure({ Id: 'string', SenderFault: 'boolean', Code: 'string', Message: 'string' });
const move: Members = { DestinationArn: 'string', MaxNumberOfMessagesPerSecond: 'integer' };
const moveTask = structure({
  TaskHandle: 'string',
  Status: 'string',
  SourceArn: 'string',
  ...move,
  ApproximateNumberOfMessagesMoved: 'integer',
  ApproximateNumberOfMessagesToMove: 'integer',
  FailureReason: 'string',
  StartedTimestamp: 'integer',
});

const batch = (name: string, entry: Members, result: Members = {}): ActionShapes =>
  action(
    { ...queue, 'Entries!': list(`${name}BatchRequestEntry`, structure({ 'Id!': 'string', ...entry })) },
    {
      Successful: list(`${name}BatchResultEntry`, structure({ Id: 'string', ...result })),
      Failed: list('BatchResultErrorEntry', failure),
    },
  );

/** What each action takes and gives. Only inputs say what is required. */
export const SHAPES: Readonly<Record<string, ActionShapes>> = {
  AddPermission: action({
    ...queue,
    'Label!': 'string',
    'AWSAccountIds!': list('AWSAccountId'),
    'Actions!': list('ActionName'),
  }),
  CancelMessageMoveTask: action({ 'TaskHandle!': 'string' }, { ApproximateNumberOfMessagesMoved: 'integer' }),
  ChangeMessageVisibility: action({ ...queue, ...receipt, 'VisibilityTimeout!': 'integer' }),
  ChangeMessageVisibilityBatch: batch('ChangeMessageVisibility', {
    ...receipt,
    VisibilityTimeout: 'integer',
  }),
  CreateQueue: action({ 'QueueName!': 'string', Attributes: attributes, tags }, { QueueUrl: 'string' }),
  DeleteMessage: action({ ...queue, ...receipt }),
  DeleteMessageBatch: batch('DeleteMessage', receipt),
  DeleteQueue: action(queue),
  GetQueueAttributes: action({ ...queue, AttributeNames: list('AttributeName') }, { Attributes: attributes }),
  GetQueueUrl: action({ 'QueueName!': 'string', QueueOwnerAWSAccountId: 'string' }, { QueueUrl: 'string' }),
  ListDeadLetterSourceQueues: action(
    { ...queue, ...page },
    { queueUrls: list('QueueUrl'), NextToken: 'string' },
  ),
  ListMessageMoveTasks: action(
    { 'SourceArn!': 'string', MaxResults: 'integer' },
    { Results: list('ListMessageMoveTasksResultEntry', moveTask) },
  ),
  ListQueueTags: action(queue, { Tags: tags }),
  ListQueues: action(
    { QueueNamePrefix: 'string', ...page },
    { QueueUrls: list('QueueUrl'), NextToken: 'string' },
  ),
  PurgeQueue: action(queue),
  ReceiveMessage: action(
    {
      ...queue,
      AttributeNames: list('AttributeName'),
      MessageSystemAttributeNames: list('MessageSystemAttributeName'),
      MessageAttributeNames: list('MessageAttributeName'),
      MaxNumberOfMessages: 'integer',
      VisibilityTimeout: 'integer',
      WaitTimeSeconds: 'integer',
      ReceiveRequestAttemptId: 'string',
    },
    { Messages: list('Message', message) },
  ),
  RemovePermission: action({ ...queue, 'Label!': 'string' }),
  SendMessage: action({ ...queue, ...newMessage }, sentMessage),
  SendMessageBatch: batch('SendMessage', newMessage, sentMessage),
  SetQueueAttributes: action({ ...queue, 'Attributes!': attributes }),
  StartMessageMoveTask: action({ 'SourceArn!': 'string', ...move }, { TaskHandle: 'string' }),
  TagQueue: action({ ...queue, 'Tags!': tags }),
  UntagQueue: action({ ...queue, 'TagKeys!': list('TagKey') }),
};
