"""The scenario of sdks.test.ts."""

import json
import os

import boto3
from botocore.exceptions import ClientError

ENDPOINT, TEXT = os.environ["AWS_ENDPOINT_URL"], os.environ["TEXT"]
sqs = boto3.client("sqs", endpoint_url=ENDPOINT)


def create(name, **attributes):
    return sqs.create_queue(QueueName=os.environ["PREFIX"] + name, Attributes=attributes)["QueueUrl"]


def receive(url, **options):
    return sqs.receive_message(QueueUrl=url, **{"MaxNumberOfMessages": 10, **options}).get("Messages", [])


def bodies(messages):
    return ",".join(message["Body"] for message in messages)


def report(name, batch):
    failed = (
        f"{entry['Id']} {entry['Code']} {json.dumps(entry['SenderFault'])}" for entry in batch["Failed"]
    )
    print(name, ",".join(sorted(entry["Id"] for entry in batch["Successful"])), "but", *failed)


def entries(messages):
    return [{"Id": message["Body"], "ReceiptHandle": message["ReceiptHandle"]} for message in messages]


url = create("standard")
attributes = {
    "text": {"DataType": "String", "StringValue": TEXT},
    "price": {"DataType": "Number.euro", "StringValue": "12.5"},
    "bytes": {"DataType": "Binary", "BinaryValue": bytes(range(256))},
}
sent = sqs.send_message(QueueUrl=url, MessageBody=TEXT, MessageAttributes=attributes)
[message] = receive(url, MessageAttributeNames=["All"])
print("body", message["Body"].encode().hex())
print("text", message["MessageAttributes"]["text"]["StringValue"].encode().hex())
print("bytes", message["MessageAttributes"]["bytes"]["BinaryValue"].hex())
print("digests", message["MD5OfBody"], sent["MD5OfMessageAttributes"], message["MD5OfMessageAttributes"])
sqs.delete_message(QueueUrl=url, ReceiptHandle=message["ReceiptHandle"])

batch = [{"Id": name, "MessageBody": name, "DelaySeconds": 901 if name == "b" else 0} for name in "abc"]
report("sent", sqs.send_message_batch(QueueUrl=url, Entries=batch))
handles = [*entries(receive(url)), {"Id": "d", "ReceiptHandle": "nonsense"}]
report("deleted", sqs.delete_message_batch(QueueUrl=url, Entries=handles))

sqs.send_message(QueueUrl=url, MessageBody="late", DelaySeconds=1)
print("waited for", bodies(receive(url, WaitTimeSeconds=20)))

fifo = create("ordered.fifo", FifoQueue="true", ContentBasedDeduplication="true")
for body in "1213":
    sqs.send_message(QueueUrl=fifo, MessageBody=body, MessageGroupId="group")
first, meanwhile = receive(fifo, MaxNumberOfMessages=2), receive(fifo)
sqs.delete_message_batch(QueueUrl=fifo, Entries=entries(first))
print(f"in order [{bodies(first)}] [{bodies(meanwhile)}] [{bodies(receive(fifo))}]")

stranger = boto3.client(
    "sqs",
    endpoint_url=ENDPOINT,
    aws_access_key_id=os.environ["AWS_ACCESS_KEY_ID"],
    aws_secret_access_key="wrong",
)
for kind, call in [
    (sqs.exceptions.QueueDoesNotExist, lambda: sqs.get_queue_url(QueueName="missing")),
    (sqs.exceptions.QueueNameExists, lambda: create("standard", VisibilityTimeout="5")),
    (
        sqs.exceptions.ReceiptHandleIsInvalid,
        lambda: sqs.delete_message(QueueUrl=url, ReceiptHandle="nonsense"),
    ),
    (
        sqs.exceptions.BatchEntryIdsNotDistinct,
        lambda: sqs.send_message_batch(QueueUrl=url, Entries=[batch[0]] * 2),
    ),
    (ClientError, stranger.list_queues),
]:
    try:
        call()
    except kind as error:
        print("refused", error.response["Error"]["Code"])
