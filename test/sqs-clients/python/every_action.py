"""Calls every action and checks its effect. Prints the content types, and the actions that succeeded."""

import json
import os
import time

import boto3

sqs = boto3.client("sqs", endpoint_url=os.environ["AWS_ENDPOINT_URL"])
NAME = os.environ["PREFIX"] + "orders"
content_types, succeeded = set(), set()


def note(model, http_response, **_):
    content_types.add(http_response.headers["content-type"].split(";")[0])
    if http_response.status_code == 200:
        succeeded.add(model.name)


sqs.meta.events.register("after-call", note)
sqs.meta.events.register(
    "before-send",
    lambda request, **_: content_types.add(request.headers["Content-Type"].decode().split(";")[0]),
)


def attribute(url, name):
    return sqs.get_queue_attributes(QueueUrl=url, AttributeNames=[name]).get("Attributes", {}).get(name)


def receive(url, **options):
    answer = sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=10, AttributeNames=["All"], **options)
    return answer.get("Messages", [])


def until(condition):
    deadline = time.monotonic() + 30
    while not (value := condition()):
        assert time.monotonic() < deadline, "still not true"
        time.sleep(0.05)
    return value


# Queues
url = sqs.create_queue(QueueName=NAME, tags={"team": "<a&b>"})["QueueUrl"]
dead = sqs.create_queue(QueueName=f"{NAME}-dead")["QueueUrl"]
dead_arn = attribute(dead, "QueueArn")
assert sqs.get_queue_url(QueueName=NAME)["QueueUrl"] == url
pages = sqs.get_paginator("list_queues").paginate(QueueNamePrefix=NAME, PaginationConfig={"PageSize": 1})
assert [listed for page in pages for listed in page.get("QueueUrls", [])] == [url, dead]

redrive = {"deadLetterTargetArn": dead_arn, "maxReceiveCount": 2}
sqs.set_queue_attributes(QueueUrl=url, Attributes={"RedrivePolicy": json.dumps(redrive)})
assert json.loads(attribute(url, "RedrivePolicy")) == redrive
assert sqs.list_dead_letter_source_queues(QueueUrl=dead)["queueUrls"] == [url]

sqs.tag_queue(QueueUrl=url, Tags={"stage": "tëst", "old": "yes"})
sqs.untag_queue(QueueUrl=url, TagKeys=["old"])
assert sqs.list_queue_tags(QueueUrl=url)["Tags"] == {"team": "<a&b>", "stage": "tëst"}

for label in ["kept", "removed"]:
    sqs.add_permission(QueueUrl=url, Label=label, AWSAccountIds=["111111111111"], Actions=["SendMessage"])
sqs.remove_permission(QueueUrl=url, Label="removed")
assert [statement["Sid"] for statement in json.loads(attribute(url, "Policy"))["Statement"]] == ["kept"]

# Messages: two receives send each to the dead-letter queue.
sqs.send_message_batch(QueueUrl=url, Entries=[{"Id": name, "MessageBody": name} for name in "abc"])
for message in receive(url):
    sqs.change_message_visibility(QueueUrl=url, ReceiptHandle=message["ReceiptHandle"], VisibilityTimeout=0)
again = receive(url)
assert [message["Attributes"]["ApproximateReceiveCount"] for message in again] == ["2"] * 3
entries = [{"Id": m["Body"], "ReceiptHandle": m["ReceiptHandle"], "VisibilityTimeout": 0} for m in again]
assert len(sqs.change_message_visibility_batch(QueueUrl=url, Entries=entries)["Successful"]) == 3
assert receive(url) == []
until(lambda: attribute(dead, "ApproximateNumberOfMessages") == "3")

# Move tasks: one brings them back, and a slow one is cancelled.
sqs.start_message_move_task(SourceArn=dead_arn)
until(lambda: sqs.list_message_move_tasks(SourceArn=dead_arn)["Results"][0]["Status"] == "COMPLETED")
[task] = sqs.list_message_move_tasks(SourceArn=dead_arn)["Results"]
assert (task["SourceArn"], task["ApproximateNumberOfMessagesMoved"]) == (dead_arn, 3)
first, *rest = back = receive(url)
assert sorted(message["Body"] for message in back) == ["a", "b", "c"]
sqs.delete_message(QueueUrl=url, ReceiptHandle=first["ReceiptHandle"])
sqs.delete_message_batch(
    QueueUrl=url, Entries=[{"Id": m["Body"], "ReceiptHandle": m["ReceiptHandle"]} for m in rest]
)
assert attribute(url, "ApproximateNumberOfMessagesNotVisible") == "0"

for _ in range(6):
    sqs.send_message_batch(
        QueueUrl=dead, Entries=[{"Id": name, "MessageBody": name} for name in "0123456789"]
    )
slow = sqs.start_message_move_task(
    SourceArn=dead_arn, DestinationArn=attribute(url, "QueueArn"), MaxNumberOfMessagesPerSecond=1
)
assert sqs.cancel_message_move_task(TaskHandle=slow["TaskHandle"])["ApproximateNumberOfMessagesMoved"] < 60
until(lambda: sqs.list_message_move_tasks(SourceArn=dead_arn)["Results"][0]["Status"] == "CANCELLED")

sqs.send_message(QueueUrl=url, MessageBody="purged")
sqs.purge_queue(QueueUrl=url)
until(lambda: attribute(url, "ApproximateNumberOfMessages") == "0")
sqs.delete_queue(QueueUrl=url)
assert sqs.list_queues(QueueNamePrefix=NAME)["QueueUrls"] == [dead]

print(json.dumps({"contentTypes": sorted(content_types), "succeeded": sorted(succeeded)}))
