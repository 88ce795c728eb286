// The scenario of sdks.test.ts.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"github.com/aws/smithy-go"
)

var (
	ctx    = context.Background()
	client = connect(os.Getenv("AWS_SECRET_ACCESS_KEY"))
)

func connect(secret string) *sqs.Client {
	endpoint := os.Getenv("AWS_ENDPOINT_URL")
	if endpoint == "" {
		panic("set AWS_ENDPOINT_URL")
	}
	credentials := func(context.Context) (aws.Credentials, error) {
		return aws.Credentials{AccessKeyID: os.Getenv("AWS_ACCESS_KEY_ID"), SecretAccessKey: secret}, nil
	}
	return sqs.New(sqs.Options{
		BaseEndpoint: &endpoint, Region: os.Getenv("AWS_REGION"), Credentials: aws.CredentialsProviderFunc(credentials),
	})
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func create(name string, attributes map[string]string) (*sqs.CreateQueueOutput, error) {
	return client.CreateQueue(ctx, &sqs.CreateQueueInput{QueueName: new(os.Getenv("PREFIX") + name), Attributes: attributes})
}

func receive(url *string, most, waitSeconds int32) []types.Message {
	return must(client.ReceiveMessage(ctx, &sqs.ReceiveMessageInput{
		QueueUrl: url, MaxNumberOfMessages: most, WaitTimeSeconds: waitSeconds, MessageAttributeNames: []string{"All"},
	})).Messages
}

func remove(url *string, messages []types.Message) *sqs.DeleteMessageBatchOutput {
	var entries []types.DeleteMessageBatchRequestEntry
	for _, message := range messages {
		entries = append(entries, types.DeleteMessageBatchRequestEntry{Id: message.Body, ReceiptHandle: message.ReceiptHandle})
	}
	return must(client.DeleteMessageBatch(ctx, &sqs.DeleteMessageBatchInput{QueueUrl: url, Entries: entries}))
}

func each[T any](items []T, text func(T) *string) (texts []string) {
	for _, item := range items {
		texts = append(texts, *text(item))
	}
	return texts
}

func bodies(messages []types.Message) string {
	return strings.Join(each(messages, func(message types.Message) *string { return message.Body }), ",")
}

func report(name string, ids []string, failed []types.BatchResultErrorEntry) {
	slices.Sort(ids)
	for _, entry := range failed {
		fmt.Println(name, strings.Join(ids, ","), "but", *entry.Id, *entry.Code, entry.SenderFault)
	}
}

func refused[Kind smithy.APIError](_ any, err error) {
	refusal, ok := errors.AsType[Kind](err)
	if !ok {
		panic(fmt.Sprintf("wanted %T, got %v", refusal, err))
	}
	fmt.Println("refused", refusal.ErrorCode())
}

func main() {
	text, bytes := os.Getenv("TEXT"), make([]byte, 256)
	for index := range bytes {
		bytes[index] = byte(index)
	}
	url := must(create("standard", nil)).QueueUrl
	sent := must(client.SendMessage(ctx, &sqs.SendMessageInput{
		QueueUrl: url, MessageBody: &text,
		MessageAttributes: map[string]types.MessageAttributeValue{
			"text":  {DataType: new("String"), StringValue: &text},
			"price": {DataType: new("Number.euro"), StringValue: new("12.5")},
			"bytes": {DataType: new("Binary"), BinaryValue: bytes},
		},
	}))
	message := receive(url, 10, 0)[0]
	fmt.Printf("body %x\n", *message.Body)
	fmt.Printf("text %x\n", *message.MessageAttributes["text"].StringValue)
	fmt.Printf("bytes %x\n", message.MessageAttributes["bytes"].BinaryValue)
	fmt.Println("digests", *message.MD5OfBody, *sent.MD5OfMessageAttributes, *message.MD5OfMessageAttributes)
	must(client.DeleteMessage(ctx, &sqs.DeleteMessageInput{QueueUrl: url, ReceiptHandle: message.ReceiptHandle}))

	a := types.SendMessageBatchRequestEntry{Id: new("a"), MessageBody: new("a")}
	b := types.SendMessageBatchRequestEntry{Id: new("b"), MessageBody: new("b"), DelaySeconds: 901}
	c := types.SendMessageBatchRequestEntry{Id: new("c"), MessageBody: new("c")}
	send := func(entries ...types.SendMessageBatchRequestEntry) (*sqs.SendMessageBatchOutput, error) {
		return client.SendMessageBatch(ctx, &sqs.SendMessageBatchInput{QueueUrl: url, Entries: entries})
	}
	batch := must(send(a, b, c))
	report("sent", each(batch.Successful, func(e types.SendMessageBatchResultEntry) *string { return e.Id }), batch.Failed)
	gone := remove(url, append(receive(url, 10, 0), types.Message{Body: new("d"), ReceiptHandle: new("nonsense")}))
	report("deleted", each(gone.Successful, func(e types.DeleteMessageBatchResultEntry) *string { return e.Id }), gone.Failed)

	must(client.SendMessage(ctx, &sqs.SendMessageInput{QueueUrl: url, MessageBody: new("late"), DelaySeconds: 1}))
	fmt.Println("waited for", bodies(receive(url, 10, 20)))

	fifo := must(create("ordered.fifo", map[string]string{"FifoQueue": "true", "ContentBasedDeduplication": "true"})).QueueUrl
	for _, body := range []string{"1", "2", "1", "3"} {
		must(client.SendMessage(ctx, &sqs.SendMessageInput{QueueUrl: fifo, MessageBody: &body, MessageGroupId: new("group")}))
	}
	first, meanwhile := receive(fifo, 2, 0), receive(fifo, 10, 0)
	remove(fifo, first)
	fmt.Printf("in order [%s] [%s] [%s]\n", bodies(first), bodies(meanwhile), bodies(receive(fifo, 10, 0)))

	refused[*types.QueueDoesNotExist](client.GetQueueUrl(ctx, &sqs.GetQueueUrlInput{QueueName: new("missing")}))
	refused[*types.QueueNameExists](create("standard", map[string]string{"VisibilityTimeout": "5"}))
	refused[*types.ReceiptHandleIsInvalid](client.DeleteMessage(ctx, &sqs.DeleteMessageInput{QueueUrl: url, ReceiptHandle: new("nonsense")}))
	refused[*types.BatchEntryIdsNotDistinct](send(a, a))
	refused[smithy.APIError](connect("wrong").ListQueues(ctx, &sqs.ListQueuesInput{}))
}
