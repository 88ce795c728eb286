/**
 * Declare a {@link leasehold.sdk.Task}, enqueue it with {@link leasehold.sdk.Leasehold}, and run it
 * in a {@link leasehold.sdk.Worker}. The generated client in {@code leasehold.api} has the rest of
 * the HTTP API.
 */
package leasehold.sdk;
