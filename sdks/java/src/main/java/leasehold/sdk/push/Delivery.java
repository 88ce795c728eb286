package leasehold.sdk.push;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import leasehold.sdk.WorkerJob;

/**
 * A request that has been verified.
 *
 * @param id the {@code webhook-id}, which is the same on every attempt until a retry by hand
 * @param job for reading only
 */
public record Delivery(String id, Instant sentAt, WorkerJob<JsonNode> job) {}
