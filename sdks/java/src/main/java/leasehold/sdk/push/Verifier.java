package leasehold.sdk.push;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import leasehold.sdk.WorkerJob;
import leasehold.sdk.internal.Checks;
import leasehold.sdk.internal.handling.Claimed;
import leasehold.sdk.internal.handling.Handlers;
import leasehold.sdk.internal.json.Answers;

/** Checks a delivery's signature, as Standard Webhooks defines it. Threads may share it. */
public final class Verifier {
  private static final Duration TOLERANCE = Duration.ofMinutes(5);
  private static final String MISSING =
      "The push secret is missing. Is its environment variable set?";
  private static final Handlers UNTYPED = new Handlers(Map.of(), List.of());

  /** At least 24 bytes, the shortest key that Standard Webhooks allows. */
  private static final Pattern SECRET = Pattern.compile("whsec_([A-Za-z0-9+/]{32,})={0,2}");

  record Verified(String id, Instant sentAt, Claimed job) {}

  private final List<SecretKeySpec> keys;

  /** Takes a queue's push secret, or several, of which any may have signed. */
  public Verifier(String... secrets) {
    Checks.that(secrets != null && secrets.length > 0, MISSING);
    keys = Arrays.stream(secrets).map(Verifier::keyOf).toList();
  }

  /**
   * Gives the job, if the service has just signed it.
   *
   * @param body exactly as it came
   * @param header gives the value for a name in lower case, or null
   */
  @SuppressWarnings("unchecked") // A job without a handler has an untyped payload.
  public Delivery verify(byte[] body, UnaryOperator<String> header)
      throws InvalidDeliveryException {
    var verified = check(body, header);
    var job = (WorkerJob<JsonNode>) UNTYPED.view(new Unleased(verified.job(), null));
    return new Delivery(verified.id(), verified.sentAt(), job);
  }

  Verified check(byte[] body, UnaryOperator<String> header) throws InvalidDeliveryException {
    var id = required(header, "webhook-id");
    var timestamp = required(header, "webhook-timestamp");
    var signatures = required(header, "webhook-signature").split(" ");
    var sentAt =
        Instant.ofEpochSecond(timestamp.matches("\\d{1,12}") ? Long.parseLong(timestamp) : 0);
    if (Duration.between(sentAt, Instant.now()).abs().compareTo(TOLERANCE) > 0) {
      throw new InvalidDeliveryException(
          "The webhook-timestamp is not within five minutes of this host's clock.");
    }
    for (var key : keys) {
      var ours = sign(key, id + "." + timestamp + ".", body);
      if (Arrays.stream(signatures)
          .anyMatch(theirs -> MessageDigest.isEqual(ours, theirs.getBytes(UTF_8)))) {
        return new Verified(id, sentAt, jobIn(body));
      }
    }
    throw new InvalidDeliveryException(
        "No signature matches. Check that the secret is this queue's push secret.");
  }

  private static SecretKeySpec keyOf(String secret) {
    Checks.that(secret != null && !secret.isEmpty(), MISSING);
    var match = SECRET.matcher(secret.strip());
    Checks.that(
        match.matches() && match.group(1).length() % 4 != 1,
        "The push secret is malformed. Give it whole, as the service does: \"whsec_\" and base64.");
    return new SecretKeySpec(Base64.getDecoder().decode(match.group(1)), "HmacSHA256");
  }

  private static String required(UnaryOperator<String> header, String name)
      throws InvalidDeliveryException {
    var value = header.apply(name);
    if (value == null || value.isEmpty()) {
      throw new InvalidDeliveryException("The header " + name + " is missing.");
    }
    return value;
  }

  private static byte[] sign(SecretKeySpec key, String prefix, byte[] body) {
    try {
      var mac = Mac.getInstance(key.getAlgorithm());
      mac.init(key);
      mac.update(prefix.getBytes(UTF_8));
      return ("v1," + Base64.getEncoder().encodeToString(mac.doFinal(body))).getBytes(UTF_8);
    } catch (GeneralSecurityException absent) {
      throw new IllegalStateException("This JVM cannot compute HMAC-SHA256", absent);
    }
  }

  private static Claimed jobIn(byte[] body) throws InvalidDeliveryException {
    try {
      var job = Answers.read(new String(body, UTF_8));
      if (job.path("id").isTextual() && job.path("queue").isTextual()) {
        return Claimed.of(job);
      }
    } catch (IOException | DateTimeException unreadable) {
      // Refused below, as any other body that is no job.
    }
    throw new InvalidDeliveryException("The body is signed, but is not a job.");
  }
}
