package leasehold.sdk.push;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import leasehold.sdk.Handler;
import leasehold.sdk.ReleaseJob;
import leasehold.sdk.Worker;
import org.junit.jupiter.api.Test;

class ReceiverTest {
  private static final byte[] KEY = "a key of thirty-two bytes, or so".getBytes(UTF_8);
  private static final String SECRET = "whsec_" + Base64.getEncoder().encodeToString(KEY);
  private static final byte[] BODY =
      "{\"id\":\"7\",\"queue\":\"work\",\"payload\":\"ü\"}".getBytes(UTF_8);

  private final CompletableFuture<Void> hangUp = new CompletableFuture<>();

  @Test
  void givesTheJobAndTheIdOfADelivery() throws Exception {
    var verifier = new Verifier(SECRET + "\n");
    var delivery = verifier.verify(BODY, headers()::get);
    assertEquals("msg_1", delivery.id());
    assertEquals("ü", delivery.job().payload().asText());
    assertThrows(
        InvalidDeliveryException.class, () -> verifier.verify(new byte[0], headers()::get));
  }

  @Test
  void refusesAMissingOrMalformedSecretAtOnce() {
    String[][] cases = {
      null, {}, {null}, {SECRET, ""}, {"whsec_"}, {"whsec_c2hvcnQ="}, {SECRET.substring(6)}
    };
    for (var secrets : cases) {
      var refusal = assertThrows(IllegalArgumentException.class, () -> new Verifier(secrets));
      assertTrue(refusal.getMessage().startsWith("The push secret is m"));
    }
  }

  @Test
  void interruptsTheHandlerAtAHangUpAndGivesTheThreadBackClean() throws Exception {
    var answer =
        answerOf(
            job -> {
              job.reportProgress(1);
              hangUp.complete(null);
              return Thread.currentThread().isInterrupted() + " " + job.stopReason().orElseThrow();
            });
    assertEquals("\"true LEASE_LOST\"", answer.body());
    assertFalse(Thread.interrupted());
  }

  @Test
  void ignoresAHangUpAfterTheAnswer() throws Exception {
    answerOf(job -> null);
    hangUp.complete(null);
    assertFalse(Thread.interrupted());
  }

  @Test
  void waitsEvenAfterAReleaseWithoutADelay() throws Exception {
    var answer =
        answerOf(
            job -> {
              throw new ReleaseJob();
            });
    assertEquals("429 1", answer.status() + " " + answer.headers().get("retry-after"));
  }

  @Test
  void refusesAStepBeforeItsWorkIsDone() throws Exception {
    var work = new CompletableFuture<Void>();
    assertEquals(
        410, answerOf(job -> job.step("a", Boolean.class, () -> work.complete(null))).status());
    assertFalse(work.isDone());
  }

  private Answer answerOf(Handler<JsonNode, Object> handler) throws Exception {
    var worker = Worker.builder().queues("work").handleOthers(handler).build();
    return Receiver.of(worker, SECRET)
        .receive(new ByteArrayInputStream(BODY), headers()::get, hangUp);
  }

  private static Map<String, String> headers() throws Exception {
    var now = Long.toString(Instant.now().getEpochSecond());
    var mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(KEY, "HmacSHA256"));
    mac.update(("msg_1." + now + ".").getBytes(UTF_8));
    var signature = "v1," + Base64.getEncoder().encodeToString(mac.doFinal(BODY));
    return Map.of("webhook-id", "msg_1", "webhook-timestamp", now, "webhook-signature", signature);
  }
}
