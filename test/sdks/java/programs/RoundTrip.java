import java.util.List;
import java.util.Map;
import leasehold.ApiClient;
import leasehold.ApiException;
import leasehold.api.JobsApi;
import leasehold.api.KeysApi;
import leasehold.api.QueuesApi;
import leasehold.api.WorkApi;
import leasehold.model.*;

class RoundTrip {
  public static void main(String[] args) throws Exception {
    var client = new ApiClient();
    client.updateBaseUri(System.getenv("LEASEHOLD_URL"));
    client.setRequestInterceptor(
        request -> request.header("Authorization", "Bearer " + System.getenv("LEASEHOLD_KEY")));
    var json = client.getObjectMapper();
    var jobs = new JobsApi(client);
    var work = new WorkApi(client);

    var id =
        jobs.enqueueJob(
                "emails",
                new NewJob().type("welcome").payload(Map.of("to", "zo\u00eb@example.com")))
            .getId();
    var claimed = work.claimJobs(new ClaimRequest().queues(List.of("emails"))).getJobs().get(0);
    var token = claimed.getLeaseToken();
    var lease =
        work.heartbeatJob(
            id, new HeartbeatRequest().leaseToken(token).progress(Map.of("percent", 50)));

    Map<String, Object> conflict = Map.of();
    try {
      work.completeJob(id, new CompleteRequest().leaseToken("stale"));
    } catch (ApiException refusal) {
      var problem = json.readValue(refusal.getResponseBody(), ProblemDetails.class);
      conflict = Map.of("status", refusal.getCode(), "code", problem.getCode());
    }

    work.completeJob(id, new CompleteRequest().leaseToken(token).result(Map.of("sent", true)));
    var job = jobs.getJob(id, null);
    var queue = new QueuesApi(client).patchQueue("emails", new QueuePatch().concurrency(7));
    // Throws if the list of queues, which is not set here, goes as an empty one.
    new KeysApi(client)
        .createKey(new NewApiKey().name("reader").addScopesItem(NewApiKey.ScopesEnum.READ));

    json.writeValue(
        System.out,
        Map.of(
            "id", id,
            "payload", claimed.getPayload(),
            "attempt", claimed.getAttempt(),
            "cancelRequested", lease.getCancelRequested(),
            "conflict", conflict,
            "state", job.getState(),
            "result", job.getResult(),
            "concurrency", queue.getConcurrency()));
  }
}
