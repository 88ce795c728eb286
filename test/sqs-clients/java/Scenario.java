import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URI;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.*;

/** The scenario of sdks.test.ts. */
public class Scenario {
  static final URI ENDPOINT = URI.create(System.getenv("AWS_ENDPOINT_URL"));
  static final SqsClient sqs = SqsClient.builder().endpointOverride(ENDPOINT).build();

  public static void main(String[] args) {
    var url = create("standard", Map.of());
    awkwardMessage(url);

    var sent =
        sqs.sendMessageBatch(
            r -> r.queueUrl(url).entries(entry("a", 0), entry("b", 901), entry("c", 0)));
    report("sent", sent.successful().stream().map(e -> e.id()), sent.failed());
    var messages = new ArrayList<>(receive(url, 10, 0));
    messages.add(Message.builder().body("d").receiptHandle("nonsense").build());
    var deleted = delete(url, messages);
    report("deleted", deleted.successful().stream().map(e -> e.id()), deleted.failed());

    sqs.sendMessage(r -> r.queueUrl(url).messageBody("late").delaySeconds(1));
    say("waited for %s", bodies(receive(url, 10, 20)));

    var fifo =
        create("ordered.fifo", Map.of("FifoQueue", "true", "ContentBasedDeduplication", "true"));
    for (var body : List.of("1", "2", "1", "3")) {
      sqs.sendMessage(r -> r.queueUrl(fifo).messageBody(body).messageGroupId("group"));
    }
    var first = receive(fifo, 2, 0);
    var meanwhile = receive(fifo, 10, 0);
    delete(fifo, first);
    say("in order [%s] [%s] [%s]", bodies(first), bodies(meanwhile), bodies(receive(fifo, 10, 0)));

    refused(QueueDoesNotExistException.class, () -> sqs.getQueueUrl(r -> r.queueName("missing")));
    refused(
        QueueNameExistsException.class, () -> create("standard", Map.of("VisibilityTimeout", "5")));
    refused(
        ReceiptHandleIsInvalidException.class,
        () -> sqs.deleteMessage(r -> r.queueUrl(url).receiptHandle("nonsense")));
    refused(
        BatchEntryIdsNotDistinctException.class,
        () -> sqs.sendMessageBatch(r -> r.queueUrl(url).entries(entry("a", 0), entry("a", 0))));
    var wrong = AwsBasicCredentials.create(System.getenv("AWS_ACCESS_KEY_ID"), "wrong");
    var stranger = SqsClient.builder().endpointOverride(ENDPOINT).credentialsProvider(() -> wrong);
    refused(SqsException.class, () -> stranger.build().listQueues());
  }

  static void awkwardMessage(String url) {
    var text = System.getenv("TEXT");
    var bytes = new byte[256];
    for (int index = 0; index < bytes.length; index++) bytes[index] = (byte) index;
    var attributes =
        Map.of(
            "text", typed("String").stringValue(text).build(),
            "price", typed("Number.euro").stringValue("12.5").build(),
            "bytes", typed("Binary").binaryValue(SdkBytes.fromByteArray(bytes)).build());
    var sent =
        sqs.sendMessage(r -> r.queueUrl(url).messageBody(text).messageAttributes(attributes));
    var message = receive(url, 10, 0).get(0);
    var hex = HexFormat.of();
    say("body %s", hex.formatHex(message.body().getBytes(UTF_8)));
    say(
        "text %s",
        hex.formatHex(message.messageAttributes().get("text").stringValue().getBytes(UTF_8)));
    say(
        "bytes %s",
        hex.formatHex(message.messageAttributes().get("bytes").binaryValue().asByteArray()));
    say(
        "digests %s %s %s",
        message.md5OfBody(), sent.md5OfMessageAttributes(), message.md5OfMessageAttributes());
    sqs.deleteMessage(r -> r.queueUrl(url).receiptHandle(message.receiptHandle()));
  }

  static MessageAttributeValue.Builder typed(String type) {
    return MessageAttributeValue.builder().dataType(type);
  }

  static String create(String name, Map<String, String> attributes) {
    var own = System.getenv("PREFIX") + name;
    return sqs.createQueue(r -> r.queueName(own).attributesWithStrings(attributes)).queueUrl();
  }

  static SendMessageBatchRequestEntry entry(String name, int delay) {
    return SendMessageBatchRequestEntry.builder()
        .id(name)
        .messageBody(name)
        .delaySeconds(delay)
        .build();
  }

  static List<Message> receive(String url, int most, int wait) {
    return sqs.receiveMessage(
            r ->
                r.queueUrl(url)
                    .maxNumberOfMessages(most)
                    .waitTimeSeconds(wait)
                    .messageAttributeNames("All"))
        .messages();
  }

  static DeleteMessageBatchResponse delete(String url, List<Message> messages) {
    var entries = new ArrayList<DeleteMessageBatchRequestEntry>();
    for (var message : messages) {
      var entry = DeleteMessageBatchRequestEntry.builder().id(message.body());
      entries.add(entry.receiptHandle(message.receiptHandle()).build());
    }
    return sqs.deleteMessageBatch(r -> r.queueUrl(url).entries(entries));
  }

  static String bodies(List<Message> messages) {
    return messages.stream().map(Message::body).collect(joining(","));
  }

  static void report(String name, Stream<String> ids, List<BatchResultErrorEntry> failed) {
    var done = ids.sorted().collect(joining(","));
    for (var e : failed) say("%s %s but %s %s %s", name, done, e.id(), e.code(), e.senderFault());
  }

  static void refused(Class<? extends SqsException> kind, Runnable call) {
    try {
      call.run();
    } catch (SqsException error) {
      say("refused %s", kind.cast(error).awsErrorDetails().errorCode());
    }
  }

  static void say(String format, Object... values) {
    System.out.println(format.formatted(values));
  }
}
